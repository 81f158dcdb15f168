#include "storage/index/unique_check.h"

#include <algorithm>

#include "base/common/error.h"
#include "base/schema/error_details.h"
#include "storage/codec/row_key.h"
#include "storage/index/index_entries.h"
#include "storage/scan/store_view.h"

namespace bennu {

void failUniqueViolation(const Table& table, const Index& index, std::string_view entryKey) {
  failWith(aboutConstraint(
               states::uniqueViolation, table.name, index.visibleName(),
               detailOfDuplicate(valuesOfKey(table, index.layout, index.indexedColumns, entryKey))),
           ErrorCode::ConstraintViolated, "The unique {} {} allows only one row of {} with {}.",
           index.isConstraint ? "constraint" : "index", quoteIfNeeded(index.visibleName()),
           table.name.toSql(), describeEntry(table, index, entryKey));
}

bool hasEntryExpired(const Table& table, const Index& index, std::string_view entryKey, Store& rows,
                     const Snapshot* snapshot, TtlCheck& ttlCheck) {
  if (!table.ttl) return false;
  const std::string key = rowKeyOf(table, index, entryKey);
  std::string scratch;
  const std::string_view value = StoreView{&table.layout, &rows, snapshot}.find(key, scratch);
  return value.empty() || ttlCheck.hasExpired(key, value);
}

UniqueCheck::UniqueCheck(const Table& table, const Index& index, Store& rows,
                         const KeySpace* stored)
    : table_(table), index_(index), rows_(rows), ttlCheck_(table, rows.clock().now()) {
  if (stored) stored_.emplace(*stored, nullptr, Direction::Forward);
}

void UniqueCheck::add(std::string_view entryKey, bool isRemoved) {
  const std::string_view value = uniquePartOf(index_, entryKey);
  if (value.empty()) return;
  if (value != value_) {
    finish();
    value_ = value;
  }
  if (isRemoved) {
    removed_.emplace_back(entryKey);
    return;
  }
  // If stored_ is not set, the entries belong to rows that are already stored, and either row may
  // have expired.
  if (!written_.empty() && (stored_ || !hasExpired(written_))) {
    if (stored_ || !hasExpired(entryKey)) failUniqueViolation(table_, index_, entryKey);
    return;
  }
  written_ = entryKey;
}

void UniqueCheck::finish() {
  if (stored_ && !written_.empty()) {
    for (bool more = stored_->start(KeySpan().under(value_)); more; more = stored_->step()) {
      const std::string_view key = stored_->key();
      if (key != written_ && std::ranges::count(removed_, key) == 0 && !hasExpired(key))
        failUniqueViolation(table_, index_, key);
    }
  }
  written_.clear();
  removed_.clear();
}

}  // namespace bennu
