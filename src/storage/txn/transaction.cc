#include "storage/txn/transaction.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>

#include "base/common/error.h"
#include "base/common/hash.h"
#include "storage/constraints/reference_values.h"
#include "storage/scan/as_of_rows.h"

namespace bennu {
namespace {

// Spilling less than this would make more files than it saves memory.
constexpr std::size_t minSpilledBytes = std::size_t{128} << 10;

// However low the memory limit is, a commit of this size still goes through the write-ahead log.
constexpr std::size_t leastBatchLimit = std::size_t{8} << 20;

// Returns the ids of the foreign keys that a table is part of, as the child or as the parent.
std::vector<std::uint32_t> foreignKeysOf(const Catalog& catalog, const Table& table) {
  std::vector<std::uint32_t> ids;
  for (const ForeignKey& key : table.foreignKeys) ids.push_back(key.id);
  for (const Catalog::Reference& reference : catalog.referencesTo(table.id))
    ids.push_back(reference.key->id);
  return ids;
}

// Returns whether a statement that is bound to `bound` would still mean the same, and be allowed.
bool takesTheSameWrites(const Table& bound, const Table& now) {
  const auto isKept = [&](const Column* column) {
    const auto kept = std::ranges::find(now.columns, column->id, &Column::id);
    return kept != now.columns.end() && kept->name == column->name &&
           kept->defaultText == column->defaultText;
  };
  const auto essence = [](const Grant& grant) {
    return std::tie(grant.user, grant.granted, grant.revoked);
  };
  return now.name == bound.name && std::ranges::all_of(bound.visibleColumns(), isKept) &&
         now.details.owner == bound.details.owner &&
         std::ranges::equal(now.details.grants, bound.details.grants, {}, essence, essence);
}

[[noreturn]] void failAltered(const Table& table) {
  fail(ErrorCode::Conflict,
       "Another transaction altered {} while this one was using it. This one is rolled back, and "
       "can be run again.",
       table.name.toSql());
}

}  // namespace

Transaction::Transaction(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool)
    : catalogManager_(catalogManager),
      pool_(pool),
      spillSpace_{catalogManager.storage().scratchDirectory(), budget},
      memory_(budget),
      locks_(catalogManager.locks(), budget, spillSpace_.directory),
      catalog_(catalogManager, locks_),
      writes_(spillSpace_),
      batch_(std::max(budget.limit() / 8, leastBatchLimit)) {}

CatalogVersionPtr Transaction::seen(CatalogVersionPtr version) {
  if (!asOf_) return version;
  std::optional<Catalog>& catalog = asOf_->catalog;
  if (!catalog || catalog->versionNumber() != version->catalog.versionNumber())
    catalog = catalogManager_.sourceOf(*version).catalogAsOf(version->catalog, asOf_->time,
                                                             asOf_->tenant);
  return std::make_shared<const CatalogVersion>(version->source, *catalog, version->stores,
                                                version->states);
}

ReadPoint Transaction::readPoint(bool needsSnapshot) {
  if (pinned_.snapshot) return pinned_;
  const bool pins = isolation_ != Isolation::ReadCommitted;
  if (!pins && !needsSnapshot && !asOf_) return {catalog_.latest(), nullptr};
  auto [published, snapshot] = catalogManager_.pin();
  pinnedBaseNumber_ = published->catalog.versionNumber();
  ReadPoint point{seen(catalog_.over(std::move(published))), std::move(snapshot)};
  if (pins) pinned_ = point;
  return point;
}

ReadPoint Transaction::latestPoint() {
  auto [published, snapshot] = catalogManager_.pin();
  return {catalog_.over(std::move(published)), std::move(snapshot)};
}

const Snapshot* Transaction::baselineOf(const Table& table) const {
  const auto later = laterSnapshots_.find(table.id);
  return later == laterSnapshots_.end() ? pinned_.snapshot.get() : later->second.get();
}

StoreView Transaction::view(const Table& table, const RowLayout& layout, const ReadPoint& point) {
  if (TableWrites* writes = writes_.find(table)) writes->noteQuery();
  return isolatedView(table, layout, point);
}

StoreView Transaction::isolatedView(const Table& table, const RowLayout& layout,
                                    const ReadPoint& point) {
  StoreView view = viewOfLatest(table, layout, point);
  if (pinned_.snapshot && point.snapshot == pinned_.snapshot) {
    view.snapshot = baselineOf(table);
    if (view.snapshot->sequence() < view.store->copiedAt()) failAltered(table);
    // No other transaction can change a store that this one has created.
    if (isolation_ == Isolation::Serializable && !table.temporary &&
        !catalog_.isNewStore(layout.store)) {
      view.reads = reads_.of(table, layout, *view.snapshot);
      if (usedTables_) usedTables_->emplace(table.id, table.name);
    }
  }
  if (!asOf_) return view;
  const CatalogVersion& version = *point.version;
  if (asOf_->time <= version.state(table).deletedUntil.value())
    failHistoryGone(table, asOf_->time,
                    "rows have been deleted or have expired since, and are not kept");
  view.asOf = {&table, table.history ? &version.store(table.history->layout).keySpace() : nullptr,
               view.snapshot, asOf_->time};
  return view;
}

// With a pinned snapshot, one overlay serves the latest state too. If the stored form of a pending
// row differs between the two, the commit will fail anyway.
std::pair<StoreView, std::shared_ptr<CommitTracker>> Transaction::basisOfOverlays(
    TableWrites& writes, const Table& table, const ReadPoint& point) const {
  const Snapshot* baseline = baselineOf(table);
  const std::shared_ptr<TableState>& state = point.version->states.at(table.id);
  return {{&table.layout, &point.version->store(table.layout),
           baseline ? baseline : point.snapshot.get(), writes.rows().view()},
          baseline ? nullptr : std::shared_ptr<CommitTracker>(state, &state->commits)};
}

StoreView Transaction::viewOfLatest(const Table& table, const RowLayout& layout,
                                    const ReadPoint& point) {
  StoreView view{&layout, &point.version->store(layout), point.snapshot.get()};
  TableWrites* writes = writes_.find(table);
  if (!writes || writes->rows().empty()) return view;
  if (layout.store == table.layout.store) {
    view.pending = writes->rows().view();
  } else {
    const auto [rows, commits] = basisOfOverlays(*writes, table, point);
    view.pending = writes->overlays().view(table, *table.findIndex(layout.store), rows, commits);
  }
  return view;
}

ViewMaker Transaction::latestViews(const ReadPoint& point) {
  return [this, &point](const Table& table, const RowLayout& layout) {
    return viewOfLatest(table, layout, point);
  };
}

bool Transaction::lockWriters(const Table& table) {
  if (usedTables_) usedTables_->emplace(table.id, table.name);
  if (table.temporary ||
      !locks_.acquire(lock_keys::ofWriters(table.id), LockMode::Shared, {"the table", table.name}))
    return false;
  // Upserts that took no locks were not checked against a foreign key that has been added since.
  const TableWrites* writes = writes_.find(table);
  if (writes && writes->hasUnlockedRows()) {
    const CatalogVersionPtr latest = catalog_.latest();
    const Table* now = latest->catalog.findTable(table.id);
    if (now && upsertsAffectReferences(latest->catalog, *now)) failAltered(table);
  }
  return true;
}

void Transaction::lockForWriting(const Table& table, const ReadPoint& point) {
  if (!lockWriters(table)) return;
  const CatalogVersionPtr latest = catalog_.latest();
  if (latest->catalog.versionNumber() == point.version->catalog.versionNumber()) return;
  if (!pinned_.snapshot) throw StatementRestart();
  const Table* now = latest->catalog.findTable(table.id);
  if (!now || now->layout.store != table.layout.store || !takesTheSameWrites(table, *now) ||
      foreignKeysOf(latest->catalog, *now) != foreignKeysOf(point.version->catalog, table))
    failAltered(table);
}

bool Transaction::areRowsUnchanged(const Table& table, const CatalogVersion& version,
                                   const Snapshot& snapshot,
                                   std::span<const std::string_view> keys) const {
  const Snapshot* baseline = baselineOf(table);
  const StoreView read{&table.layout, &version.store(table.layout),
                       baseline ? baseline : &snapshot};
  if (!version.state(table).commits.hasChangedSince(*read.snapshot)) return true;
  const std::optional<std::string_view> changed = findChangedKey(read, keys, nullptr);
  if (changed && baseline) failConflict(table, *changed);
  return !changed;
}

CommitOptions Transaction::commitOptionsFor(const TableWrites& writes, std::int64_t now) const {
  return {.baseline = baselineOf(writes.table()),
          .time = now,
          .isBackdated = asOf_.has_value(),
          .wereCountsObserved = isOneStatement_,
          .wereValuesObserved = writes.hasQueriedRules(),
          .skipsDroppedRanges = catalog_.hasChanged(writes.table().id),
          .defaulted = writes.bulk() ? writes.bulk()->defaulted : std::span<const ColumnId>()};
}

void Transaction::spillIfLarge() {
  for (const auto& writes : writes_.tables()) {
    if (!writes->overlays().areFarBehind()) continue;
    const ReadPoint point = latestPoint();
    const Table* table = point.version->catalog.findTable(writes->table().id);
    if (!table) continue;
    writes->requireCompatible(*table);
    const auto [rows, commits] = basisOfOverlays(*writes, *table, point);
    writes->overlays().catchUp(*table, rows, commits);
  }
  const std::size_t bytes = writes_.bytesHeld();
  if (bytes < minSpilledBytes || (!memory_.shouldSpill(bytes) && memory_.tryResize(bytes))) return;
  for (const auto& writes : writes_.tables()) {
    if (writes->bytesHeld() >= minSpilledBytes) spill(*writes);
  }
  accountForWrites();
}

// The steps of an upsert cannot be kept on disk. So its row is locked, and they are replayed now.
void Transaction::spill(TableWrites& writes) {
  const Table& table = writes.table();
  const CommitOptions options = commitOptionsFor(writes, time());
  TtlCheck ttlCheck(table, options.time);
  CatalogVersionPtr version;
  StoreView latest;
  Fingerprint fingerprint;
  std::string stored;
  writes.spill(spillSpace_.directory, [&](PendingRow& row, std::string& scratch) {
    if (!version) {
      lockWriters(table);
      version = catalog_.latest();
      const Table* now = version->catalog.findTable(table.id);
      if (!now) failAltered(table);
      writes.requireCompatible(*now);
      latest = {&now->layout, &version->store(now->layout)};
    }
    locks_.acquire(lock_keys::ofRow(table.id, row.key), LockMode::Exclusive,
                   {"a row of", table.name});
    const std::string_view value = latest.find(row.key, stored);
    fingerprint = fingerprintOf(value);
    Tombstones tombstones(table, latest.store->keySpace(), nullptr, options.time);
    const std::string_view tombstone =
        value.empty() ? tombstones.find(row.key) : std::string_view();
    if (fingerprint != UpsertStep::at(row.basis).read || hasStepOlderThan(table, row, tombstone)) {
      writes.overlays().clear();
      if (!replayOn(table, row, ttlCheck.ifLive(row.key, value), tombstone, ttlCheck, options,
                    scratch))
        return false;
    }
    row.precondition = Precondition::Unchanged;
    row.basis = reinterpret_cast<const char*>(&fingerprint);
    return true;
  });
}

void Transaction::apply(SchemaChange& change) {
  for (const TableId id : change.changedTables()) {
    const Table* before = change.before()->catalog.findTable(id);
    TableWrites* writes = before ? writes_.find(*before) : nullptr;
    if (!writes) continue;
    const TablePtr after = change.catalog().shareTable(id);
    if (after && after->layout.store == before->layout.store) {
      writes->redefine(after);
      continue;
    }
    // A savepoint may keep these writes for a long time.
    if (savepoints_.size() > 1 && writes->bytesHeld() >= minSpilledBytes) spill(*writes);
    writes_.discard(*before, savepoints_.size());
  }
  change.apply();
  followOwnSchemaChange();
}

void Transaction::followOwnSchemaChange() {
  if (!pinned_.snapshot) return;
  CatalogVersionPtr published = catalogManager_.current();
  mayUseIndexes_ &= published->catalog.versionNumber() == pinnedBaseNumber_;
  pinned_.version = seen(catalog_.over(std::move(published)));
}

void Transaction::seeCommitted(std::span<const TableId> tables) {
  followOwnSchemaChange();
  if (!pinned_.snapshot) return;
  for (const TableId table : tables) laterSnapshots_[table] = catalogManager_.storage().snapshot();
}

void Transaction::runStatement(absl::FunctionRef<void()> statement) {
  addSavepoint();
  const std::size_t depth = savepoints_.size();
  const absl::Cleanup finish = [&] {
    release(depth);
    firstAttempt_ = nullptr;
  };
  while (true) {
    try {
      return statement();
    } catch (const StatementRestart&) {
      undoTo(depth);
    } catch (...) {
      rollBackTo(depth);
      throw;
    }
  }
}

void Transaction::restartStatement(SnapshotPtr snapshot) {
  if (!firstAttempt_) firstAttempt_ = std::move(snapshot);
  throw StatementRestart();
}

void Transaction::undoTo(std::size_t depth) {
  savepoints_.resize(depth);
  const Savepoint& savepoint = savepoints_.back();
  const bool undoesDdl = catalog_.hasChangesSince(savepoint.catalog);
  writes_.rollBackTo(depth);
  catalog_.rollBackTo(savepoint.catalog);
  deferredChecks_.modes = savepoint.constraintModes;
  accountForWrites();
  if (!undoesDdl) return;

  const CatalogVersionPtr version = catalog_.latest();
  for (const auto& writes : writes_.tables()) {
    const TablePtr table = version->catalog.shareTable(writes->table().id);
    if (!table || table->layout.store != writes->table().layout.store) continue;
    writes->redefine(table);
    writes->overlays().clear();
  }
  followOwnSchemaChange();
}

void Transaction::rollBackTo(std::size_t depth) {
  undoTo(depth);
  locks_.releaseTo(savepoints_.back().locks);
}

void Transaction::release(std::size_t depth) noexcept {
  writes_.release(depth);
  savepoints_.resize(depth - 1);
}

void Transaction::discardPending() noexcept {
  savepoints_.clear();
  writes_.clear();
  records_.clear();
  memory_.release();
  catalog_.rollback();
  deferredChecks_.modes = {};
  deferredChecks_.queue.reset();
  isOneStatement_ = false;
  locks_.releaseAll();
}

void Transaction::rollback() noexcept {
  discardPending();
  reads_.clear();
  pinned_ = {};
  laterSnapshots_.clear();
  mayUseIndexes_ = true;
}

}  // namespace bennu
