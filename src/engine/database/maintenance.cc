#include "engine/database/maintenance.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/common/threads.h"
#include "storage/catalog/stored_catalog.h"
#include "storage/codec/postings.h"
#include "storage/index/posting_merge.h"
#include "storage/tiers/range_moves.h"

namespace bennu {
namespace {

constexpr std::chrono::milliseconds roundInterval(500);
constexpr int roundsBeforeFlush = 6;
constexpr std::uint64_t maxIdleMemoryBytes = std::uint64_t{2} << 20;
constexpr int lowPriority = 10;

}  // namespace

Maintenance::Maintenance(CatalogManager& catalogManager, const Sealer& sealer, Monitor& monitor,
                         ExpirySchedule expiry, TierSchedule tiers)
    : catalogManager_(catalogManager),
      sealer_(sealer),
      monitor_(monitor),
      expiry_(std::move(expiry)),
      tiers_(std::move(tiers)) {
  // The first write must find its range, however long the database has been closed.
  const CatalogVersionPtr version = catalogManager_.current();
  for (const auto& [name, table] : version->catalog.tables()) {
    if (table->tiers.interval) attempt(*table, [&] { tiers_.addRanges(table->id, cancellation_); });
  }
}

Maintenance::~Maintenance() { stop(); }

void Maintenance::start() {
  std::call_once(started_, [this] {
    const std::scoped_lock lock(mutex_);
    if (!isStopping_) thread_ = startThread("bennu-upkeep", [this] { run(); });
  });
}

void Maintenance::stop() {
  {
    const std::scoped_lock lock(mutex_);
    isStopping_ = true;
  }
  cancellation_.cancel();
  wake_.notify_all();
  // The log callback runs on that thread, and may end the process.
  if (thread_.joinable() && thread_.get_id() != std::this_thread::get_id()) thread_.join();
}

void Maintenance::run() {
  ::setpriority(PRIO_PROCESS, static_cast<id_t>(::gettid()), lowPriority);
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, roundInterval, [&] { return isStopping_; })) {
    lock.unlock();
    visitStores();
    pruneDefinitions();
    lock.lock();
  }
}

// A service that keeps making and dropping staging tables would otherwise fill its catalog.
void Maintenance::pruneDefinitions() try {
  constexpr std::int64_t hour = 3'600'000;
  const std::int64_t now = catalogManager_.clock().now();
  if (now < prunesAt_) return;
  prunesAt_ = now + hour;
  Storage& storage = catalogManager_.storage();
  WriteBatch batch;
  forgetDroppedTables(catalogManager_.current()->catalog, now - 24 * hour, storage.metadata(),
                      batch);
  if (!batch.empty()) storage.write(batch, Durability::Process);
} catch (const std::exception& error) {
  monitor_.logFailure("The maintenance of the catalog", error);
}

void Maintenance::visitStores() {
  const std::uint64_t sequence =
      catalogManager_.storage().latestSequence() - catalogManager_.clock().writeCount();
  idleRounds_ = std::exchange(sequenceSeen_, sequence) == sequence
                    ? std::min(idleRounds_, roundsBeforeFlush) + 1
                    : 0;
  const CatalogVersionPtr version = catalogManager_.current();
  catalogManager_.files().discardRetired();
  expiry_.removeWhatIsDue(*version, cancellation_);
  std::erase_if(watches_, [&](const auto& seen) { return !version->stores.contains(seen.first); });
  for (const auto& [name, table] : version->catalog.tables()) {
    if (!table->hasRowStore()) continue;
    for (const RowLayout* layout : table->completeLayouts())
      attempt(*table, [&] { visit(*version, *table, *layout); });
    for (const Index& index : table->indexes) {
      if (index.hasPostings() && index.isComplete())
        attempt(*table, [&] { visitPostings(*version, *table, index); });
    }
    if (table->layout.ranges) attempt(*table, [&] { tiers_.visit(table->id, cancellation_); });
  }
  tiers_.follow(version->catalog);
}

// The work is optional, and any statement that hits the same error will report it.
void Maintenance::attempt(const Table& table, absl::FunctionRef<void()> work) try {
  work();
} catch (const std::exception& error) {
  const auto* known = dynamic_cast<const SQLException*>(&error);
  if (!known || !hasCode(*known, ErrorCode::Cancelled))
    monitor_.logFailure("The maintenance of " + table.name.toSql(), error);
}

// A merge may rewrite a block for each change. So while commits go on, it waits until the changes
// are a fixed fraction of the index.
void Maintenance::visitPostings(const CatalogVersion& version, const Table& table,
                                const Index& index) {
  constexpr std::uint64_t leastWhenQuiet = std::uint64_t{16} << 10;
  constexpr std::uint64_t leastWhenBusy = std::uint64_t{1} << 20;
  Store& store = version.store(index.layout);
  std::optional<std::uint64_t>& seen = watches_[index.layout.store].changedBytes;
  if (!seen)
    store.changedBytes() += store.keySpace().approximateSize(
        KeySpan().under(postings::prefixOf(postings::Kind::Change)));
  const std::uint64_t changed = store.changedBytes();
  const bool isQuiet = std::exchange(seen, changed) == changed;
  if (changed >= (isQuiet ? leastWhenQuiet : std::max(leastWhenBusy, store.estimateBytes() / 16))) {
    mergePostings(catalogManager_, version, table, index, MergeScope::AllLists, cancellation_);
    store.changedBytes() -= changed;
  } else if (!isQuiet) {
    mergePostings(catalogManager_, version, table, index, MergeScope::ListOfAllRows, cancellation_);
  }
  constexpr std::uint64_t bytesInRecord = 256;
  (void)store.deletedRanges().takeKeysIfDue(catalogManager_.storage(), store.keySpace(),
                                            store.estimateBytes() / bytesInRecord);
  reclaimSpace(catalogManager_, store, cancellation_);
  if (idleRounds_ == roundsBeforeFlush) freeMemoryOf(store);
}

void Maintenance::visit(const CatalogVersion& version, const Table& table,
                        const RowLayout& layout) {
  sealer_.sealWhatIsDue(version.sealTarget(table, layout), watches_[layout.store].sealing,
                        cancellation_);
  reclaimDeletedRows(version, table, layout);
  if (idleRounds_ > roundsBeforeFlush) return;
  refreshGuideposts(version, table, layout);
  if (idleRounds_ == roundsBeforeFlush) freeMemoryOf(version.store(layout));
}

void Maintenance::freeMemoryOf(Store& store) {
  for (const KeySpacePtr& keySpace : store.keySpaces()) {
    if (keySpace->family().unflushedBytes() <= maxIdleMemoryBytes) continue;
    keySpace->family().flush();
    // Commits also write the time, whose record would keep their write-ahead log alive.
    catalogManager_.storage().metadata().family().flush();
  }
  store.chunks().reclaimSpace(cancellation_);
}

void Maintenance::reclaimDeletedRows(const CatalogVersion& version, const Table& table,
                                     const RowLayout& layout) {
  Store& store = version.store(layout);
  const std::uint64_t deleted = store.deletedRanges().takeKeysIfDue(
      catalogManager_.storage(), store.keySpace(), store.estimateStoredRows());
  reclaimSpace(catalogManager_, store, cancellation_);
  // A deletion changes few bytes, so it would otherwise leave the guideposts stale for a long time.
  const std::uint64_t width = guidepostWidthOf(table);
  if (width > 0 && deleted > store.guideposts()->summary().total.rows / 8)
    catalogManager_.collectGuideposts(version, layout, width, cancellation_);
}

void Maintenance::refreshGuideposts(const CatalogVersion& version, const Table& table,
                                    const RowLayout& layout) {
  Store& store = version.store(layout);
  const Guideposts::Summary summary = store.guideposts()->summary();
  std::optional<std::uint64_t>& seen = watches_[layout.store].changedBytes;
  if (!seen) {
    // An earlier process may have written rows, and closed before it collected guideposts for them.
    const std::uint64_t bytes = store.keySpace().estimateBytes();
    const std::uint64_t growth = bytes - std::min(bytes, summary.familyBytes);
    store.changedBytes() += growth - std::min(growth, store.changedBytes().load());
  }
  const std::uint64_t changed = store.changedBytes();
  const bool isQuiet = std::exchange(seen, changed) == changed;

  // Collecting reads the whole store. Waiting until a fixed fraction of the store has changed
  // bounds the cost for each byte written.
  const std::uint64_t width = guidepostWidthOf(table);
  if (width > 0 && changed >= std::max(width, summary.total.bytes / (isQuiet ? 8 : 1))) {
    catalogManager_.collectGuideposts(version, layout, width, cancellation_);
  }
}

}  // namespace bennu
