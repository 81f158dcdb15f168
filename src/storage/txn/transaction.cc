#include "storage/txn/transaction.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <shared_mutex>

#include "base/common/clock.h"
#include "base/common/hash.h"
#include "storage/index/unique_check_sink.h"
#include "storage/txn/table_commit.h"
#include "storage/txn/table_sink.h"

namespace bennu {
namespace {

TableId tableOf(const std::unique_ptr<TableWrites>& writes) { return writes->table().id; }

const Table& currentDefinitionOf(const TableWrites& writes, const CatalogVersion& version) {
  if (const Table* table = version.catalog.findTable(writes.table().id)) return *table;
  fail(ErrorCode::TableChanged,
       "Table {} was dropped while this transaction wrote to it. The transaction is rolled back.",
       writes.table().name.toSql());
}

}  // namespace

Transaction::Transaction(CatalogManager& catalogManager, CommitLocks& locks, MemoryBudget& budget)
    : catalogManager_(catalogManager), locks_(locks), budget_(budget), memory_(budget) {}

void Transaction::setIsolation(Isolation isolation) {
  rollback();
  isolation_ = isolation;
}

bool Transaction::hasWrites() const {
  return std::ranges::any_of(writes_, [](const auto& writes) { return !writes->rows().empty(); });
}

CatalogVersionPtr Transaction::seen(CatalogVersionPtr version) {
  if (!asOf_) return version;
  std::optional<Catalog>& catalog = asOf_->catalog;
  if (!catalog || catalog->versionNumber() != version->catalog.versionNumber())
    catalog = catalogManager_.catalogAsOf(version->catalog, asOf_->time, asOf_->tenant);
  return std::make_shared<const CatalogVersion>(*catalog, version->stores, version->states);
}

ReadPoint Transaction::readPoint(bool needsSnapshot) {
  if (pinned_.snapshot) return pinned_;
  const bool pins = isolation_ == Isolation::RepeatableRead;
  if (!pins && !needsSnapshot && !asOf_) return {catalogManager_.current(), nullptr};
  auto [version, snapshot] = catalogManager_.pin();
  ReadPoint point{seen(std::move(version)), std::move(snapshot)};
  if (pins) pinned_ = point;
  return point;
}

void Transaction::followOwnSchemaChange() {
  if (!pinned_.snapshot) return;
  pinned_.version = version();
  mayUseIndexes_ = false;
}

StoreView Transaction::view(const Table& table, const RowLayout& layout, const ReadPoint& point) {
  const auto writes = std::ranges::find(writes_, table.id, tableOf);
  if (writes != writes_.end()) (*writes)->noteQuery();
  return makeView(table, layout, point);
}

StoreView Transaction::makeView(const Table& table, const RowLayout& layout,
                                const ReadPoint& point) {
  const CatalogVersion& version = *point.version;
  StoreView view{&layout, &version.store(layout), point.snapshot.get()};
  const auto writes = std::ranges::find(writes_, table.id, tableOf);
  if (writes != writes_.end()) view.pending = (*writes)->view(table, layout, point);
  if (!asOf_) return view;
  if (asOf_->time <= version.state(table).deletedUntil.value())
    failHistoryGone(table, asOf_->time,
                    "rows have been deleted or have expired since, and are not kept");
  view.asOf = {&table, table.history ? &version.store(table.history->layout).family() : nullptr,
               view.snapshot, asOf_->time};
  return view;
}

TableWrites& Transaction::writesTo(const TablePtr& table) {
  const auto position = std::ranges::lower_bound(writes_, table->id, {}, tableOf);
  if (position != writes_.end() && tableOf(*position) == table->id) return **position;
  auto writes = spareWrites_ ? std::move(spareWrites_) : std::make_unique<TableWrites>();
  writes->reset(table);
  return **writes_.insert(position, std::move(writes));
}

std::size_t Transaction::bytesHeld() const {
  std::size_t bytes = 0;
  for (const auto& writes : writes_) bytes += writes->bytesHeld();
  return bytes;
}

void Transaction::accountForWrites() {
  if (memory_.tryResize(bytesHeld())) return;
  fail(ErrorCode::TooManyPendingWrites,
       "The uncommitted writes need more than is left of MemoryLimit ({} MB). Commit more often.",
       budget_.limit() >> 20);
}

// Every chunk that a bulk commit touches must be sealed again. That only pays off if the write is a
// sizeable fraction of the table.
bool Transaction::shouldUseBulkCommit(const Store& store) const {
  constexpr std::uint64_t minBytes = std::uint64_t{16} << 20;
  if (!isOneStatement_ || bulk_) return isOneStatement_;
  const std::uint64_t bytes = bytesHeld();
  return bytes > budget_.limit() / 8 ||
         (bytes > minBytes && bytes > store.guideposts()->summary().total.bytes / 8);
}

BulkCommit& Transaction::bulk(WorkerPool& pool, const Cancellation& cancellation) {
  if (!bulk_)
    bulk_ = std::make_unique<BulkCommit>(catalogManager_.storage(), budget_, pool, cancellation);
  return *bulk_;
}

std::vector<TableId> Transaction::writtenTables() const {
  std::vector<TableId> tables;
  tables.reserve(writes_.size());
  for (const auto& writes : writes_) tables.push_back(tableOf(writes));
  return tables;
}

void Transaction::lockTablesExclusively(std::span<const TableId> tables) {
  const CatalogVersionPtr version = catalogManager_.current();
  for (const TableId table : tables) {
    const auto state = version->states.find(table);
    if (state == version->states.end()) continue;
    heldTableLocks_.push_back({table, state->second, std::unique_lock(state->second->tableLock)});
  }
}

std::int64_t Transaction::commit(Durability durability) {
  const absl::Cleanup finish = [&] { rollback(); };
  if (!bulk_) std::erase_if(writes_, [](const auto& writes) { return writes->rows().empty(); });
  if (writes_.empty()) return 0;
  if (bulk_ && heldTableLocks_.empty()) lockTablesExclusively(writtenTables());
  const CatalogVersionPtr lockOwner = catalogManager_.current();
  std::vector<std::shared_lock<TableLock>> tableLocks;
  for (const auto& writes : writes_) {
    const Table& table = currentDefinitionOf(*writes, *lockOwner);
    if (std::ranges::count(heldTableLocks_, table.id, &HeldTableLock::table) > 0) continue;
    tableLocks.emplace_back(lockOwner->state(table).tableLock);
  }
  // The catalog version is read again, because only now is the schema of these tables sure not to
  // change.
  return writeAll(*catalogManager_.current(), durability);
}

void Transaction::commitInto(const CatalogVersion& draft, Durability durability) {
  writeAll(draft, durability);
  rollback();
}

CommitOptions Transaction::commitOptionsFor(const TableWrites& writes, std::int64_t now) const {
  return {.baseline = pinned_.snapshot.get(),
          .time = now,
          .isBackdated = asOf_.has_value(),
          .wereCountsObserved = isOneStatement_,
          .wereValuesObserved = writes.hasQueriedRules()};
}

std::int64_t Transaction::writeAll(const CatalogVersion& version, Durability durability) {
  if (bulk_)
    return bulk_->commit(version, currentDefinitionOf(*writes_.front(), version),
                         commitOptionsFor(*writes_.front(), time()));

  std::vector<std::span<const PendingRow>> rows;
  std::vector<std::uint64_t> keyHashes;
  bool needsSync = false;
  for (const auto& writes : writes_) {
    needsSync |= !currentDefinitionOf(*writes, version).options.disablesLogSync;
    rows.push_back(writes->rows().sorted());
    for (const PendingRow& row : rows.back())
      keyHashes.push_back(hashBytes(row.key, tableOf(writes)));
  }
  const RowLocks::Guard locks(locks_.rows, std::move(keyHashes));
  // Sealing waits for the batch, so even after an error the batch must be cleared before the table
  // locks are released.
  const absl::Cleanup clearBatch = [&] { batch_.clear(); };
  UniqueCheckSink guard(batch_);
  std::vector<std::unique_lock<std::mutex>> streams;
  for (const auto& writes : writes_) {
    if (const TableId stream = currentDefinitionOf(*writes, version).streamId)
      streams.emplace_back(version.states.at(stream)->positionMutex);
  }
  const std::int64_t now = time();
  NewFiles files(catalogManager_.files());
  for (std::size_t i = 0; i < writes_.size(); ++i) {
    const Table& table = currentDefinitionOf(*writes_[i], version);
    guard.watch(version, table);
    TableSink sink(table, guard, files, budget_, now);
    TableCommit(version, table, commitOptionsFor(*writes_[i], now), sink).add(rows[i]);
    sink.finish(version.store(table.layout));
  }
  guard.check(locks_.uniqueValues);

  files.keep();
  // Commits to one change stream are serialised. They sync only after releasing the stream's mutex,
  // so that they can still share a sync.
  const bool syncs = needsSync && durability == Durability::Disk;
  const bool syncsLater = syncs && !streams.empty();
  batch_.commit(catalogManager_.storage(),
                syncs && !syncsLater ? Durability::Disk : Durability::Process);
  streams.clear();
  if (syncsLater) catalogManager_.storage().syncLogConcurrently();
  return 0;
}

void Transaction::rollback() noexcept {
  heldTableLocks_.clear();
  if (!writes_.empty()) {
    spareWrites_ = std::move(writes_.back());
    spareWrites_->reset(nullptr);
    writes_.clear();
  }
  bulk_ = nullptr;
  isOneStatement_ = false;
  memory_.release();
  pinned_ = {};
  mayUseIndexes_ = true;
}

}  // namespace bennu
