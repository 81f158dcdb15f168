#include "storage/tiers/range_lock.h"

#include <algorithm>

#include "base/common/error.h"

namespace bennu {

RangeLock::RangeLock(const CatalogVersion& version, const Table& table, const Range& range,
                     std::function<void(std::string_view key)> record)
    : state_(version.states.at(table.id)), range_(range.id) {
  const std::scoped_lock exclusive(state_->latch);
  const std::scoped_lock lock(state_->movingRangesMutex);
  if (std::ranges::count(state_->movingRanges, range_, &TableState::MovingRange::id) > 0) {
    fail(ErrorCode::ChangeNotAllowed, "Another statement is moving the range {} of {}.", range.text,
         table.name.toSql());
  }
  state_->movingRanges.push_back({range_, std::move(record)});
}

RangeLock::~RangeLock() {
  const std::scoped_lock lock(state_->movingRangesMutex);
  std::erase_if(state_->movingRanges, [&](const auto& each) { return each.id == range_; });
}

}  // namespace bennu
