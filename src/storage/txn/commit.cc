#include "storage/txn/commit.h"

#include <absl/cleanup/cleanup.h>
#include <absl/container/inlined_vector.h>
#include <forward_list>
#include <set>

#include "base/common/error.h"
#include "storage/index/unique_check_sink.h"
#include "storage/table/range_deletion.h"
#include "storage/txn/bulk_commit.h"
#include "storage/txn/table_sink.h"

namespace bennu {
namespace {

const Table& currentDefinitionOf(const TableWrites& writes, const CatalogVersion& version) {
  const Table* table = version.catalog.findTable(writes.table().id);
  if (!table) {
    fail(ErrorCode::TableChanged,
         "Table {} was dropped while this transaction wrote to it. The transaction is rolled back.",
         writes.table().name.toSql());
  }
  writes.requireCompatible(*table);
  return *table;
}

// A commit first waits for the locks that it lacks, and only then takes its latches. The catalog
// version that it reads after that is sure to stay right for its tables.
class Commit {
 public:
  Commit(Transaction& transaction, Durability durability)
      : transaction_(transaction),
        catalog_(transaction.catalog()),
        locks_(transaction.locks()),
        storage_(transaction.catalogManager().storage()),
        durability_(durability) {}

  CommitOutcome run() {
    bool isBulk = !catalog_.droppedRanges().empty();
    for (const auto& writes : transaction_.writes().tables()) {
      writes->overlays().clear();
      if (writes->empty() ||
          writes->table().temporary.value_or(OnCommit::PreserveRows) != OnCommit::PreserveRows)
        continue;
      tables_.push_back({writes.get()});
      isBulk |= writes->bulk() || writes->rows().isSpilled();
    }
    outcome_.hasWritten = !tables_.empty();
    const bool hasChanges =
        outcome_.hasWritten || catalog_.hasChanges() || !transaction_.records().empty();
    if (hasChanges) storage_.admitCommit(durability_, transaction_.cancellation());
    if (hasChanges && (isBulk || !tryToCommitInBatch())) commitInBulk();
    outcome_.actions = catalog_.finishCommit();
    return std::move(outcome_);
  }

 private:
  struct Written {
    TableWrites* writes = nullptr;
    std::span<const PendingRow> rows;  // A bulk commit does not use these.
  };

  CatalogVersionPtr latchAndValidate(TableLatches& latches, bool isBulk) {
    const CatalogVersionPtr named = catalog_.latest();
    for (const Written& each : tables_) latches.add(*named, each.writes->table().id, isBulk);
    for (const TableId table : transaction_.reads().tables())
      latches.add(*named, table, /*isExclusive=*/true);
    catalog_.addLatches(latches);
    latches.acquire();
    if (outcome_.hasWritten) transaction_.reads().validate(catalog_, transaction_.cancellation());
    return catalog_.latest();
  }

  // A few small writes can still make a large batch, if they change wide rows or have many indexes.
  bool tryToCommitInBatch() {
    try {
      commitInBatch();
      return true;
    } catch (const StoreBatch::TooLarge&) {
      for (Written& each : tables_) each.rows = {};
      return false;
    }
  }

  void commitInBatch() {
    std::vector<LockKey> keys;
    const Table* unlocked = nullptr;
    for (auto& [writes, rows] : tables_) {
      rows = writes->rows().sorted();
      if (!writes->hasUnlockedRows() || writes->table().temporary) continue;
      unlocked = &writes->table();
      transaction_.lockWriters(*unlocked);
      for (const PendingRow& row : rows) keys.push_back(lock_keys::ofRow(unlocked->id, row.key));
    }
    if (unlocked) locks_.acquireAll(keys, LockMode::Exclusive, {"a row of", unlocked->name});

    // The values that the rows add to unique indexes are known only under the latches, where no
    // lock may be waited for.
    while (!tryToStoreBatch(keys))
      locks_.acquireAll(keys, LockMode::Exclusive,
                        {"a unique value of", tables_.front().writes->table().name});
    if (syncsLater_) storage_.syncLogConcurrently();
  }

  // Returns false if another transaction holds one of the locks on unique values, which are then in
  // `valueLocks`.
  bool tryToStoreBatch(std::vector<LockKey>& valueLocks) {
    TableLatches latches;
    const CatalogVersionPtr version = latchAndValidate(latches, /*isBulk=*/false);
    // Sealing waits for the batch, so even after an error it must be cleared before the latches are
    // released.
    StoreBatch& batch = transaction_.batch();
    const absl::Cleanup clearBatch = [&] { batch.clear(); };

    std::vector<std::unique_lock<std::mutex>> streams;
    bool needsSync = false;
    for (const Written& each : tables_) {
      const Table& table = currentDefinitionOf(*each.writes, *version);
      needsSync |= !table.options.disablesLogSync;
      if (table.streamId != 0)
        streams.emplace_back(version->states.at(table.streamId)->positionMutex);
    }

    outcome_.mayBeLost = !needsSync && !catalog_.hasDurableChanges();
    needsSync &= durability_ == Durability::Disk;

    UniqueCheckSink uniqueCheck(batch);
    NewFiles files(transaction_.catalogManager().files());
    const std::int64_t now = transaction_.time();
    for (const auto& [writes, rows] : tables_) {
      const Table& table = *version->catalog.findTable(writes->table().id);
      uniqueCheck.watch(*version, table, rows);
      TableSink sink(table, uniqueCheck, files, transaction_.spillSpace().budget, now);
      TableCommit(*version, table, transaction_.commitOptionsFor(*writes, now), sink).add(rows);
      sink.finish(version->store(table.layout));
    }
    valueLocks = uniqueCheck.valueLocks();
    if (!locks_.tryAcquireAll(valueLocks, LockMode::Exclusive)) return false;
    uniqueCheck.check();
    files.keep();
    addRecordsTo(batch.records());

    // A change stream's mutex, and the latch of a table that was read, keep other commits out. So
    // the log is synced only after they have been released, and those commits can share the sync.
    const bool changesCatalog = catalog_.hasDurableChanges();
    syncsLater_ =
        needsSync && !changesCatalog && (!streams.empty() || !transaction_.reads().empty());
    const bool syncsNow = changesCatalog || (needsSync && !syncsLater_);
    const std::forward_list<CommitTracker::Commit> tracked = track(*version);
    catalog_.publish(batch.records(), [&] {
      if (batch.records().empty()) return;
      transaction_.catalogManager().clock().addTo(batch.records());
      batch.commit(storage_, syncsNow ? Durability::Disk : Durability::Process);
    });
    syncsLater_ &= !batch.records().empty();
    return true;
  }

  void addRecordsTo(WriteBatch& batch) const {
    for (const auto& [key, value] : transaction_.records())
      batch.put(storage_.metadata(), key, value);
  }

  [[nodiscard]] std::forward_list<CommitTracker::Commit> track(
      const CatalogVersion& version) const {
    constexpr std::size_t maxListedRows = 16'384;
    std::forward_list<CommitTracker::Commit> tracked;
    for (const Written& each : tables_) {
      CommitTracker::KeyLister listKeys;
      if (!each.writes->bulk() && each.rows.size() <= maxListedRows) {
        listKeys = [rows = each.rows](std::vector<std::string>& keys) {
          for (const PendingRow& row : rows) keys.emplace_back(row.key);
        };
      }
      tracked.emplace_front(version.state(each.writes->table()).commits, storage_,
                            std::move(listKeys));
    }
    return tracked;
  }

  void sortForBulk(TableWrites& writes, const BuildResources& resources) {
    if (!writes.bulk()) {
      transaction_.spill(writes);
      BulkRows& bulk = writes.startBulk(
          {transaction_.spillSpace().directory, resources.budget, resources.cancellation});
      const PendingView rows = writes.rows().view();
      PendingCursor cursor(rows, Direction::Forward);
      for (const PendingRow* row = cursor.start(); row; row = cursor.step()) bulk.add(*row);
    }
    writes.bulk()->finish(resources.pool);
  }

  // If the table has no other writer, one lock on the table does for all of the rows.
  void lockForBulk(const TableWrites& writes) {
    const Table& table = writes.table();
    if (!writes.hasUnlockedRows() || table.temporary) return;
    transaction_.lockWriters(table);
    if (locks_.tryAcquire(lock_keys::ofWriters(table.id), LockMode::Exclusive)) return;
    std::vector<LockKey> keys;
    ExternalSort::Reader reader(writes.bulk()->sort(), {});
    for (bool more = reader.next(); more; keys.clear()) {
      for (; more && keys.size() < batchRows; more = reader.next())
        keys.push_back(lock_keys::ofRow(table.id, reader.key()));
      locks_.acquireAll(keys, LockMode::Exclusive, {"a row of", table.name});
    }
  }

  void commitInBulk() {
    const BuildResources resources = transaction_.resources();
    for (const Written& each : tables_) sortForBulk(*each.writes, resources);
    transaction_.accountForWrites();
    for (const Written& each : tables_) lockForBulk(*each.writes);

    TableLatches latches;
    const CatalogVersionPtr version = latchAndValidate(latches, /*isBulk=*/true);
    std::vector<RangeDeletion> deletions;
    std::set<Store*> stores;
    for (const DroppedRange& dropped : catalog_.droppedRanges()) {
      std::ranges::copy(deletions.emplace_back(version, dropped).stores(),
                        std::inserter(stores, stores.end()));
    }
    for (const Written& each : tables_) {
      std::ranges::copy(
          bulk_commit::storesOf(*version, currentDefinitionOf(*each.writes, *version)),
          std::inserter(stores, stores.end()));
    }

    StoreLoader loader(storage_, std::vector(stores.begin(), stores.end()));
    NewFiles files(transaction_.catalogManager().files());
    const std::int64_t now = transaction_.time();
    for (const Written& each : tables_) {
      const Table& table = *version->catalog.findTable(each.writes->table().id);
      outcome_.staleRows +=
          bulk_commit::load(resources, *version, table, *each.writes->bulk(),
                            transaction_.commitOptionsFor(*each.writes, now), loader, files);
      outcome_.loadedTables.push_back(table.id);
    }
    WriteBatch records;
    addRecordsTo(records);
    for (const RangeDeletion& deletion : deletions) deletion.addTo(loader, records, catalog_);
    resources.cancellation.check();
    transaction_.catalogManager().clock().store(Durability::Disk);
    files.keep();

    const std::forward_list<CommitTracker::Commit> tracked = track(*version);
    loader.commit(
        [&](Ingestion& rows) { catalog_.publish(records, [&] { rows.commit(records); }); });
    for (const RangeDeletion& deletion : deletions)
      deletion.noteDeleted(transaction_.catalogManager());
  }

  Transaction& transaction_;
  CatalogTransaction& catalog_;
  LockOwner& locks_;
  Storage& storage_;
  Durability durability_;
  absl::InlinedVector<Written, 4> tables_;
  bool syncsLater_ = false;
  CommitOutcome outcome_;
};

}  // namespace

CommitOutcome commit(Transaction& transaction, Durability durability) {
  const absl::Cleanup finish = [&] { transaction.discardPending(); };
  transaction.release(1);
  return Commit(transaction, durability).run();
}

}  // namespace bennu
