#include "storage/constraints/range_guard.h"

#include <algorithm>

#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/codec/row_key.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

RangeGuard::RangeGuard(const Table& table, TableState& state) : table_(table) {
  const std::scoped_lock lock(state.lockedRangesMutex);
  moving_ = state.lockedRanges;
}

bool RangeGuard::takes(std::string_view storedKey) {
  const RangeId id = rangeIdOf(storedKey);
  const auto position = std::ranges::lower_bound(open_, id);
  if (position != open_.end() && *position == id) return true;
  const Range* range = table_.layout.ranges->find(id);
  if (!range || range->isArchived || std::ranges::count(moving_, id) > 0) return false;
  open_.insert(position, id);
  return true;
}

void RangeGuard::refuse(std::string_view storedKey) const {
  const Ranges& ranges = *table_.layout.ranges;
  const Column& column = table_.column(ranges.column);
  const std::string encoded = ascendingPartOf(table_.layout, column.id, storedKey);
  std::string_view bytes = encoded;
  const std::string value =
      fmt::format("{} = {}", quoteIfNeeded(column.name),
                  describeValue(readKeyPart(bytes, boundsPartOf(column.type)), column.type));
  const std::string table = table_.name.toSql();
  const RangeId id = rangeIdOf(storedKey);
  if (id == noRange)
    fail(ErrorCode::ConstraintViolated, "No range of {} holds {}. {}", table, value,
         ranges.describeNear(encoded));
  const Range* range = ranges.find(id);
  if (!range) {
    fail(ErrorCode::TableChanged,
         "The range of {} that held {} was dropped while this transaction wrote to it. The "
         "transaction is rolled back.",
         table, value);
  }
  fail(ErrorCode::ReadOnlyTable,
       "The range of {0} that holds {1} is {2}, and takes no writes. ALTER TABLE {0} RESTORE RANGE "
       "PARTITION {3} brings an archived range back.",
       table, value, range->isArchived ? "archived" : "being archived or dropped", range->text);
}

RangeLock::RangeLock(const CatalogVersion& version, const Table& table, const Range& range)
    : state_(version.states.at(table.id)), range_(range.id) {
  const std::scoped_lock exclusive(state_->tableLock);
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
