#include "storage/table/deleted_ranges.h"

#include <algorithm>
#include <utility>

namespace bennu {

void DeletedRanges::add(const Storage& storage, KeySpan span) {
  const std::scoped_lock lock(mutex_);
  spans_.push_back({storage.latestSequence(), std::move(span)});
}

void DeletedRanges::add(const DeletedKeys& keys) {
  if (keys.count == 0) return;
  const std::scoped_lock lock(mutex_);
  const std::uint64_t count = keys_.count + keys.count;
  keys_.add(keys.lowest);
  keys_.add(keys.highest);
  keys_.count = count;
}

std::uint64_t DeletedRanges::takeKeysIfDue(const Storage& storage, const KeySpace& keySpace,
                                           std::uint64_t storedRows) {
  constexpr std::uint64_t leastKeys = 10'000;
  constexpr std::uint64_t leastKeysWhileBusy = 100'000;
  constexpr std::uint64_t leastBytes = std::uint64_t{4} << 20;
  // A compaction rewrites whole files, however short the span is.
  constexpr std::uint64_t fileBytes = std::uint64_t{64} << 20;

  std::unique_lock lock(mutex_);
  const std::uint64_t count = keys_.count;
  const bool isBusy = std::exchange(keysSeen_, count) != count;
  if (count == 0 || (isBusy && count < leastKeysWhileBusy)) return 0;
  const KeySpan span{keys_.lowest, keys_.highest + '\0'};
  lock.unlock();

  const std::uint64_t spanBytes = keySpace.approximateSize(span);
  if (count < leastKeys && spanBytes < leastBytes) return 0;
  const std::uint64_t allBytes = std::max<std::uint64_t>(keySpace.approximateSize({"", "\xFF"}), 1);
  const double rewritten = static_cast<double>(std::min(std::max(spanBytes, fileBytes), allBytes)) /
                           static_cast<double>(allBytes);
  if (static_cast<double>(count) < rewritten * static_cast<double>(storedRows) / 4) return 0;

  lock.lock();
  spans_.push_back({storage.latestSequence(), {keys_.lowest, keys_.highest + '\0'}});
  keysSeen_ = 0;
  return std::exchange(keys_, {}).count;
}

bool DeletedRanges::reclaim(const Storage& storage, const KeySpace& keySpace,
                            const Cancellation& cancellation) {
  const std::scoped_lock oneAtATime(reclaimMutex_);
  for (bool hasReclaimed = false;; hasReclaimed = true) {
    std::unique_lock lock(mutex_);
    if (spans_.empty() || spans_.front().unreadFrom > storage.oldestReadSequence())
      return hasReclaimed;
    const KeySpan span = spans_.front().span;
    lock.unlock();
    keySpace.family().flush();
    keySpace.compact(cancellation, &span);
    lock.lock();
    spans_.pop_front();
  }
}

}  // namespace bennu
