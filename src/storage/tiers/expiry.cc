#include "storage/tiers/expiry.h"

#include <algorithm>

#include "base/common/clock.h"
#include "storage/codec/row_history.h"
#include "storage/codec/row_key.h"
#include "storage/codec/row_value.h"
#include "storage/table/ttl_check.h"
#include "storage/txn/commit.h"

namespace bennu {
namespace {

// Scans for expired rows, and deletes them in small commits.
class Sweep {
 public:
  Sweep(Transaction& transaction, const TablePtr& table, const Cancellation& cancellation)
      : transaction_(transaction), table_(table), cancellation_(cancellation) {}

  // Scans `keySpace`, and deletes the table's row for each key and value that `isDue` accepts. The
  // commit skips any row that is still live.
  template <typename Test>
  void run(const KeySpace& keySpace, const Test& isDue) {
    constexpr std::size_t rowsInCommit = 1000;
    Cursor cursor(keySpace, nullptr, Direction::Forward, /*fillsCache=*/false);
    for (bool more = cursor.start(KeySpan().under({rowSpace})); more; more = cursor.step()) {
      if (++seen_ % batchRows == 0) cancellation_.check();
      if (!isDue(cursor.key(), cursor.value()) || !tryToLock(cursor.key())) continue;
      PendingWrites& writes = transaction_.writesTo(table_).rows();
      writes.log().push_back({.key = writes.bytes().copy(cursor.key()),
                              .kind = WriteKind::Delete,
                              .precondition = Precondition::Expired});
      if (++removed_ % rowsInCommit == 0) commit(transaction_, Durability::Process);
    }
    commit(transaction_, Durability::Process);
  }

  // Returns whether enough rows were removed to justify a manual compaction. Without one, RocksDB
  // frees deleted rows only when later writes make it compact their files.
  [[nodiscard]] bool shouldCompact() const { return removed_ >= 1000 && removed_ >= seen_ / 4; }

 private:
  [[nodiscard]] bool tryToLock(std::string_view key) const {
    LockOwner& locks = transaction_.locks();
    return locks.tryAcquire(lock_keys::ofWriters(table_->id), LockMode::Shared) &&
           locks.tryAcquire(lock_keys::ofRow(table_->id, key), LockMode::Exclusive);
  }

  Transaction& transaction_;
  const TablePtr& table_;
  const Cancellation& cancellation_;
  std::size_t seen_ = 0;
  std::size_t removed_ = 0;
};

}  // namespace

std::int64_t removeExpiredRows(CatalogManager& catalogManager, MemoryBudget& budget,
                               WorkerPool& pool, const TablePtr& table,
                               const Cancellation& cancellation) {
  const CatalogVersionPtr version = catalogManager.current();
  const std::int64_t now = currentTimeMillis();
  if (!table->ttl || version->catalog.findTable(table->id) != table.get()) return now;

  Transaction transaction(catalogManager, budget, pool);
  Sweep sweep(transaction, table, cancellation);
  TtlCheck ttlCheck(*table, now);
  std::int64_t oldest = now;
  sweep.run(version->store(table->layout).keySpace(),
            [&](std::string_view key, std::string_view value) {
              const bool hasExpired = ttlCheck.hasExpired(key, value);
              if (!hasExpired) oldest = std::min(oldest, writeTimeOf(value));
              return hasExpired;
            });
  // The earlier versions of a deleted row expire too.
  if (table->history && table->ttl->seconds > 0) {
    sweep.run(version->store(table->history->layout).keySpace(),
              [&](std::string_view, std::string_view head) {
                return HistoryHead::decode(head).lastUntil + table->ttl->millis() <= now;
              });
  }

  for (const RowLayout* layout :
       sweep.shouldCompact() ? table->layouts() : std::vector<const RowLayout*>()) {
    const KeySpace& keySpace = version->store(*layout).keySpace();
    keySpace.family().flush();
    keySpace.compact(cancellation);
  }
  return oldest + table->ttl->millis();
}

}  // namespace bennu
