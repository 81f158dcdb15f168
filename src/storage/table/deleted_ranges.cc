#include "storage/table/deleted_ranges.h"

#include <utility>

namespace bennu {

void DeletedRanges::add(const Storage& storage, KeySpan span) {
  const std::scoped_lock lock(mutex_);
  spans_.push_back({storage.latestSequence(), std::move(span)});
}

bool DeletedRanges::reclaim(const Storage& storage, const KeySpace& keySpace,
                            const Cancellation& cancellation) {
  const std::scoped_lock oneAtATime(reclaimMutex_);
  for (bool hasReclaimed = false;; hasReclaimed = true) {
    std::unique_lock lock(mutex_);
    if (spans_.empty() || spans_.front().unreadFrom > storage.oldestReadSequence())
      return hasReclaimed;
    const KeySpan span = std::move(spans_.front().span);
    spans_.pop_front();
    lock.unlock();
    keySpace.family().flush();
    keySpace.compact(cancellation, &span);
  }
}

}  // namespace bennu
