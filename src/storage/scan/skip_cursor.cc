#include "storage/scan/skip_cursor.h"

#include <algorithm>

#include "storage/codec/key_navigation.h"
#include "storage/codec/row_key.h"

namespace bennu {
namespace {

// A seek costs about as much as this many steps.
constexpr int maxStepsBeforeSeek = 12;
constexpr std::size_t skipsBetweenChecks = 256;

}  // namespace

SkipCursor::SkipCursor(const StoreView& view, const KeySet& keys, Direction direction,
                       bool fillsCache, const Cancellation& cancellation)
    : layout_(*view.layout),
      keys_(keys),
      cancellation_(cancellation),
      direction_(direction),
      rows_(view, direction, fillsCache) {}

bool SkipCursor::start(int bucket, const KeySpan& span) {
  prefix_ = keyPrefix(layout_, bucket);
  span_ = span;
  return rows_.start(span.under(prefix_)) && findRowInKeySet();
}

bool SkipCursor::limitReachesEnd() const {
  if (direction_ == Direction::Backward) return limit_ <= span_.low;
  return limit_.empty() || !isBelow(limit_, span_.high);
}

bool SkipCursor::findRowInKeySet() {
  while (true) {
    const KeyProbe probe = probeKey(keys_, layout_.key, logicalKey(), direction_, limit_);
    runsToEnd_ = limitReachesEnd();
    if (probe == KeyProbe::Inside) return true;
    if (probe == KeyProbe::Past || runsToEnd_ || !skipToLimit()) return false;
    if (++skips_ % skipsBetweenChecks == 0) cancellation_.check();
    if (skips_ >= maxSkips_) return false;
  }
}

// Moves past the current gap. While gaps have been short, it tries stepping before it seeks, so
// that a dense skip scan is no slower than a full scan.
bool SkipCursor::skipToLimit() {
  for (int steps = 0; steps <= stepsBeforeSeek_; ++steps) {
    if (!rows_.step()) return false;
    if (hasPassed(limit_)) {
      stepsBeforeSeek_ = maxStepsBeforeSeek;
      return true;
    }
  }
  const bool triesAgain = skips_ % 16 == 0;
  stepsBeforeSeek_ = triesAgain ? maxStepsBeforeSeek : stepsBeforeSeek_ / 2;
  return rows_.skipTo(prefix_ + limit_);
}

}  // namespace bennu
