#include "storage/tiers/expiry.h"

#include <algorithm>

#include "storage/codec/row_history.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/table/expired_changes.h"
#include "storage/table/ttl_check.h"
#include "storage/tiers/archive_rewrite.h"
#include "storage/txn/commit.h"
#include "storage/write_set/tombstones.h"

namespace bennu {
namespace {

// Scans for expired rows, and deletes them in small commits.
class Sweep {
 public:
  Sweep(Transaction& transaction, const CatalogVersion& version, const TablePtr& table,
        const Cancellation& cancellation)
      : transaction_(transaction), table_(table), cancellation_(cancellation) {
    if (table->is<StreamDefinition>())
      changes_.emplace(transaction.catalogManager().storage(), version, *table);
  }

  // Scans the keys under `prefix`, which are row keys once that is taken off. It deletes the
  // table's row for each key and value that `isDue` accepts. The commit skips any row that is still
  // live.
  template <typename Test>
  void run(const KeySpace& keySpace, const std::string& prefix, const Test& isDue) {
    constexpr std::size_t rowsInCommit = 1000;
    Cursor cursor(keySpace, nullptr, Direction::Forward, /*fillsCache=*/false);
    for (bool more = cursor.start(KeySpan().under(prefix + rowSpace)); more; more = cursor.step()) {
      if (++seen_ % batchRows == 0) cancellation_.check();
      const std::string_view key = cursor.key().substr(prefix.size());
      if (!isDue(key, cursor.value()) || !tryToLock(key)) continue;
      if (changes_) changes_->add(key, cursor.value());
      PendingWrites& writes = transaction_.writesTo(table_).rows();
      writes.log().push_back({.key = writes.bytes().copy(key),
                              .kind = WriteKind::Delete,
                              .precondition = Precondition::Expired});
      if (++removed_ % rowsInCommit == 0) commitDeletions();
    }
    commitDeletions();
  }

  // Returns whether enough rows were removed to justify a manual compaction. Without one, RocksDB
  // frees deleted rows only when later writes make it compact their files.
  [[nodiscard]] bool shouldCompact() const { return removed_ >= 1000 && removed_ >= seen_ / 4; }

 private:
  void commitDeletions() {
    if (changes_) changes_->record();
    commit(transaction_, Durability::Process);
  }

  [[nodiscard]] bool tryToLock(std::string_view key) const {
    LockOwner& locks = transaction_.locks();
    return locks.tryAcquire(lock_keys::ofWriters(table_->id), LockMode::Shared) &&
           locks.tryAcquire(lock_keys::ofRow(table_->id, key), LockMode::Exclusive);
  }

  Transaction& transaction_;
  const TablePtr& table_;
  const Cancellation& cancellation_;
  std::optional<ExpiredChanges> changes_;
  std::size_t seen_ = 0;
  std::size_t removed_ = 0;
};

// Returns the earliest write time of the rows that remain.
std::int64_t sweepRows(Sweep& sweep, const CatalogVersion& version, const Table& table,
                       std::int64_t now) {
  TtlCheck ttlCheck(table, now);
  std::int64_t oldest = now;
  sweep.run(version.store(table.layout).keySpace(), "",
            [&](std::string_view key, std::string_view value) {
              const bool hasExpired = ttlCheck.hasExpired(key, value);
              if (!hasExpired) oldest = std::min(oldest, writeTimeOf(value));
              return hasExpired;
            });

  // The earlier versions of a deleted row expire too.
  if (table.history && table.ttl->seconds > 0) {
    sweep.run(version.store(table.history->layout).keySpace(), "",
              [&](std::string_view, std::string_view head) {
                return HistoryHead::decode(head).lastUntil + table.ttl->millis() <= now;
              });
  }
  return oldest;
}

}  // namespace

std::int64_t removeExpiredRows(CatalogManager& catalogManager, MemoryBudget& budget,
                               WorkerPool& pool, const TablePtr& table,
                               const Cancellation& cancellation) {
  const CatalogVersionPtr version = catalogManager.current();
  const std::int64_t now = catalogManager.clock().now();
  if (version->catalog.findTable(table->id) != table.get()) return now;

  Transaction transaction(catalogManager, budget, pool);
  Sweep sweep(transaction, *version, table, cancellation);
  std::int64_t due =
      table->ttl ? sweepRows(sweep, *version, *table, now) + table->ttl->millis() : now;
  if (table->rowTsColumn != 0) {
    const KeySpace& rows = version->store(table->layout).keySpace();
    const Tombstones tombstones(*table, rows, nullptr, now);
    sweep.run(rows, {tombstoneSpace}, [&](std::string_view, std::string_view tombstone) {
      return tombstones.hasLapsed(tombstone);
    });
    due = std::min(due, now + tombstoneLifetimeOf(*table));
  }

  for (const RowLayout* layout :
       sweep.shouldCompact() ? table->layouts() : std::vector<const RowLayout*>()) {
    const KeySpace& keySpace = version->store(*layout).keySpace();
    keySpace.family().flush();
    keySpace.compact(cancellation);
  }
  if (!table->ttl || !table->layout.ranges || !table->layout.ranges->hasArchive()) return due;

  rewriteArchives({catalogManager, transaction.locks(), budget, pool, cancellation}, table->id,
                  RewriteCause::LateOrExpiredRows);
  return now;
}

}  // namespace bennu
