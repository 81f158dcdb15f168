#pragma once

#include <string>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/codec/key_set.h"
#include "storage/scan/view_cursor.h"

namespace bennu {

// Iterates over the rows of one salt bucket whose keys are in a set, and skips the gaps between
// them. Full scans, range scans and skip scans all use this cursor. Within a range it makes one
// comparison per row, or none if the range reaches the end of the span.
class SkipCursor {
 public:
  // All three references must outlive the cursor.
  SkipCursor(const StoreView& view, const KeySet& keys, Direction direction, bool fillsCache,
             const Cancellation& cancellation);

  // Moves to the first row within a span of logical keys.
  bool start(int bucket, const KeySpan& span);
  bool step() {
    if (!rows_.step()) return false;
    return runsToEnd_ || !hasPassed(limit_) || findRowInKeySet();
  }

  // Moves over as many of the following rows as can be read at once, and adds them to `rows`.
  void readRun(std::size_t maxRows, RowDecoder& rows) {
    if (CachedCursor* cursor = rows_.pageCursor())
      cursor->readRestOfPage(runsToEnd_ ? "" : prefix_ + limit_, maxRows, rows);
  }

  [[nodiscard]] std::string_view key() const { return rows_.key(); }
  [[nodiscard]] std::string_view logicalKey() const { return key().substr(prefix_.size()); }
  [[nodiscard]] std::string_view value() { return rows_.value(); }

  // These serve estimation. skips() returns the number of gaps crossed so far, and stopAfterSkips()
  // makes the cursor end after that many.
  [[nodiscard]] std::size_t skips() const { return skips_; }
  void stopAfterSkips(std::size_t skips) { maxSkips_ = skips; }

 private:
  [[nodiscard]] bool hasPassed(std::string_view bound) const {
    return (logicalKey() >= bound) == (direction_ == Direction::Forward);
  }
  [[nodiscard]] bool limitReachesEnd() const;
  bool findRowInKeySet();
  bool skipToLimit();

  const RowLayout& layout_;
  const KeySet& keys_;
  const Cancellation& cancellation_;
  Direction direction_;
  ViewCursor rows_;
  std::string prefix_;
  KeySpan span_;
  std::string limit_;  // The key at which the current range or gap ends.
  bool runsToEnd_ = false;
  int stepsBeforeSeek_ = 0;
  std::size_t skips_ = 0;
  std::size_t maxSkips_ = SIZE_MAX;
};

}  // namespace bennu
