// Detects, at the end of a statement in a transaction, the errors that the table's indexes would
// raise at commit: a unique violation, or an expression that fails. So only that statement fails,
// and not the whole transaction.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <span>

#include "storage/index/index_entries.h"
#include "storage/scan/store_view.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Maps each value that a transaction has put in a unique index to the key of the uncommitted row
// that took the value last. That row may have given the value up since.
class UniqueOwners {
 public:
  using KeyOfValue = absl::flat_hash_map<std::string, std::string>;

  [[nodiscard]] const KeyOfValue& of(StoreId index) { return indexes_[index]; }
  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }

  void set(StoreId index, const std::string& value, const std::string& key) {
    if (indexes_[index].insert_or_assign(value, key).second)
      bytesHeld_ += 2 * sizeof(std::string) + value.size() + key.size();
  }
  void clear() {
    indexes_.clear();
    bytesHeld_ = 0;
  }

 private:
  std::map<StoreId, KeyOfValue> indexes_;
  std::size_t bytesHeld_ = 0;
};

// Checks one statement's rows. Call add() for each row, and then finish().
class StatementIndexCheck {
 public:
  // Returns whether any index of the table can reject a row.
  [[nodiscard]] static bool isNeededFor(const Table& table);

  // `before` is the table as the statement sees it. The references must outlive the check.
  StatementIndexCheck(const Table& table, const ReadPoint& point, StoreView before)
      : table_(table), point_(point), before_(std::move(before)) {}

  // Copies a row as the statement leaves it. Each key may be added only once.
  void add(std::string_view key, std::string_view value);

  // Runs the check. `staged` holds all of the statement's writes. If the check passes, it records
  // in `uniqueOwners` the unique values that the statement takes.
  void finish(std::span<const PendingRow> staged, UniqueOwners& uniqueOwners);

 private:
  using Owners = UniqueOwners::KeyOfValue;

  [[nodiscard]] Owners findValuesTaken(const Index& index, IndexEntryMaker& maker) const;

  const Table& table_;
  const ReadPoint& point_;
  StoreView before_;
  Arena bytes_;
  std::vector<RowImage> rows_;
};

}  // namespace bennu
