#include "storage/tiers/range_lock.h"

#include <algorithm>

#include "base/common/error.h"

namespace bennu {

RangeLock::RangeLock(const CatalogVersion& version, const Table& table, const Range& range)
    : state_(version.states.at(table.id)), range_(range.id) {
  const std::scoped_lock exclusive(state_->latch);
  const std::scoped_lock lock(state_->lockedRangesMutex);
  if (std::ranges::count(state_->lockedRanges, range_) > 0) {
    fail(ErrorCode::ChangeNotAllowed, "Another statement is moving the range {} of {}.", range.text,
         table.name.toSql());
  }
  state_->lockedRanges.push_back(range_);
}

RangeLock::~RangeLock() {
  const std::scoped_lock lock(state_->lockedRangesMutex);
  std::erase(state_->lockedRanges, range_);
}

}  // namespace bennu
