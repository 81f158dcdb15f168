#include "storage/dml/conflict_finder.h"

#include "storage/dml/unique_values.h"
#include "storage/table/ttl_check.h"

namespace bennu {

ConflictFinder::ConflictFinder(Transaction& transaction, const Table& table,
                               const Arbiters& arbiters, bool locksRow)
    : transaction_(transaction), tableId_(table.id), arbiters_(arbiters), locksRow_(locksRow) {
  follow(transaction.catalog().latest()->catalog.shareTable(tableId_));
}

void ConflictFinder::follow(TablePtr definition) {
  indexes_.clear();
  table_ = std::move(definition);
  for (const Index& index : table_->indexes) {
    if (index.isUnique && index.isComplete() &&
        std::ranges::count(arbiters_.indexes, index.name) > 0)
      indexes_.emplace_back(&index, IndexEntryMaker(*table_, index));
  }
}

void ConflictFinder::lockKeysOf(const RowImage& proposed) {
  std::vector<LockKey> locks;
  if (arbiters_.includesPrimaryKey) locks.push_back(lock_keys::ofRow(tableId_, proposed.key));
  for (auto& [index, maker, value] : indexes_) {
    const std::string_view entry = maker.make({&proposed, 1}).front().key;
    value = entry.empty() ? "" : uniquePartOf(*index, entry);
    if (!value.empty()) locks.push_back(lock_keys::ofUniqueValue(index->layout.store, value));
  }
  transaction_.locks().acquireAll(locks, LockMode::Exclusive, {"a row of", table_->name});
}

std::optional<ConflictFinder::Row> ConflictFinder::findAt(const RowImage& proposed,
                                                          const ReadPoint& latest) {
  const StoreView rows = transaction_.viewOfLatest(*table_, table_->layout, latest);
  std::string scratch;
  if (arbiters_.includesPrimaryKey) {
    const std::string_view value = TtlCheck(*table_, rows.store->clock().now())
                                       .ifLive(proposed.key, rows.find(proposed.key, scratch));
    if (!value.empty()) return Row{std::string(proposed.key), std::string(value)};
  }
  for (const auto& [index, maker, value] : indexes_) {
    if (value.empty()) continue;
    const std::vector<std::string> owners =
        UniqueValues(transaction_, latest, *table_, *index).findOwners(value);
    if (!owners.empty())
      return Row{owners.front(), std::string(rows.find(owners.front(), scratch))};
  }
  return std::nullopt;
}

std::optional<ConflictFinder::Row> ConflictFinder::find(const RowImage& proposed,
                                                        const ReadPoint& point) {
  LockOwner& locks = transaction_.locks();
  const LockOwner::Mark start = locks.mark();
  while (true) {
    lockKeysOf(proposed);
    const ReadPoint latest = transaction_.latestPoint();
    if (latest.version->catalog.findTable(tableId_) != table_.get()) {
      follow(latest.version->catalog.shareTable(tableId_));
      continue;
    }
    std::optional<Row> found = findAt(proposed, latest);
    if (!found) return std::nullopt;

    const std::string_view key = found->key;
    if (locksRow_)
      locks.acquire(lock_keys::ofRow(tableId_, key), LockMode::Exclusive,
                    {"a row of", table_->name});
    if (!transaction_.areRowsUnchanged(*table_, *latest.version, *latest.snapshot, {&key, 1}))
      continue;
    if (locksRow_) return found;
    // The statement's outcome depends on a row that it does not lock, which counts as reading it.
    locks.releaseTo(start);
    if (std::string scratch; transaction_.isolation() == Isolation::Serializable)
      (void)transaction_.viewOfTarget(*table_, {latest.version, point.snapshot}).find(key, scratch);
    return found;
  }
}

}  // namespace bennu
