#include "storage/table/catalog_manager.h"

#include <absl/cleanup/cleanup.h>
#include <algorithm>
#include <set>
#include <vector>

#include "base/types/key_codec.h"
#include "storage/catalog/record_keys.h"
#include "storage/catalog/stored_catalog.h"
#include "storage/codec/row_key.h"
#include "storage/kv/cursor.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

std::int64_t findLastRowId(const RowLayout& layout, const KeySpace& keySpace) {
  std::int64_t last = 0;
  Cursor cursor(keySpace, nullptr, Direction::Backward);
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    if (!cursor.start(KeySpan().under(keyPrefix(layout, bucket)))) continue;
    std::string_view key = cursor.key().substr(keyPrefixSize(layout));
    last = std::max(last, readKeyPart(key, layout.key.front()).as<std::int64_t>());
  }
  return last;
}

// Registers a table's Parquet files with its store, and adds their locations to `listed`. For a
// Parquet table, it also recovers the last row id.
void loadFiles(const Table& table, const CatalogVersion& version, std::set<FileLocation>& listed) {
  Store& store = version.store(table.layout);
  const std::vector<FileRecord> records = listAllFiles(store.keySpace(), nullptr);
  store.files().add(table, records);
  for (const Range& range :
       table.layout.ranges ? std::span(table.layout.ranges->list) : std::span<const Range>()) {
    if (range.isArchived) store.files().noteArchived(range.id);
  }
  std::atomic<std::int64_t>& lastRowId = version.state(table).lastRowId;
  for (const FileRecord& record : records) {
    listed.insert(record.location);
    if (!table.is<ParquetTable>()) continue;
    std::string_view rowId = std::string_view(record.last).substr(partitionOf(record.last).size());
    lastRowId =
        std::max(lastRowId.load(), readKeyPart(rowId, table.layout.key.back()).as<std::int64_t>());
  }
}

}  // namespace

CatalogManager::CatalogManager(Storage& storage, StoredExpressionBinder bindExpressions,
                               std::size_t chunkRows)
    : storage_(storage),
      bindExpressions_(bindExpressions),
      clock_(storage),
      droppedPosition_(storage, {records::droppedPosition}, /*stride=*/0, Durability::Process),
      files_(storage, chunkRows),
      sequences_(storage) {
  std::map<std::string, KeySpacePtr> keySpaces = storage.takeOpenedKeySpaces();
  const auto take = [&](const std::string& name) {
    auto keySpace = keySpaces.extract(name);
    return keySpace.empty() ? nullptr : std::move(keySpace.mapped());
  };
  StoredCatalog stored = loadCatalog(storage.metadata(), bindExpressions);
  nextId_ = stored.nextId;
  const auto version =
      std::make_shared<CatalogVersion>(CatalogVersion{.catalog = std::move(stored.catalog)});
  std::set<FileLocation> listedFiles;
  for (const auto& [name, table] : version->catalog.tables()) {
    if (table->is<SystemTable>()) continue;
    for (const RowLayout* layout : table->layouts()) {
      KeySpacePtr rows = take(std::to_string(layout->store));
      if (!rows) {
        fail(ErrorCode::Corruption, "The rows of {} are missing from the database.", name.toSql());
      }
      version->stores.set(layout->store, openStore(*table, layout->store, std::move(rows),
                                                   take(ChunkSet::keySpaceNameOf(layout->store))));
    }
    version->states.set(table->id, std::make_shared<TableState>(storage, table->id));
    if (table->mayListFiles()) loadFiles(*table, *version, listedFiles);
    if (!table->hasRowStore() || !table->hasRowId()) continue;
    version->state(*table).lastRowId =
        findLastRowId(table->layout, version->store(table->layout).keySpace());
  }
  if (!storage.options().isReadOnly) {
    for (const auto& [name, orphan] : keySpaces) storage.dropKeySpace(*orphan);
    files_.retireAllBut(listedFiles);
  }
  current_ = version;
}

CatalogManager::~CatalogManager() {
  if (storage_.options().isReadOnly) return;
  clock_.storeIfBehind(0);
  files_.discardRetired();
  for (const auto& [id, state] : current_->states) {
    state->deletedUntil.storeExactValue();
    state->lastPosition.storeExactValue();
  }
  std::vector<KeySpacePtr> keySpaces;
  for (const auto& [id, store] : current_->stores) {
    std::ranges::copy(store->keySpaces(), std::back_inserter(keySpaces));
  }
  storage_.flushBeforeClosing(keySpaces);
}

std::shared_ptr<Store> CatalogManager::openStore(const Table& table, StoreId id,
                                                 KeySpacePtr keySpace, KeySpacePtr segments) {
  if (!keySpace->isShared() && !storage_.options().isReadOnly) {
    if (table.options.compression != TableOptions().compression)
      keySpace->family().setCompression(table.options.compression);
    // This keeps what loadPostings() has set.
    if (std::ranges::any_of(table.indexes, [&](const Index& index) {
          return index.layout.store == id && index.hasPostings();
        }))
      keySpace->family().compressLevelsAlike();
  }
  if (table.layout.ranges) keySpace->honourRangeDeletions();
  auto store = std::make_shared<Store>(storage_, clock_, files_, id, std::move(keySpace),
                                       std::move(segments));
  if (std::string packed;
      storage_.metadata().get(records::keyOf(records::guideposts, id), nullptr, packed)) {
    store->setGuideposts(std::make_shared<const Guideposts>(std::move(packed)));
  }
  return store;
}

void CatalogManager::follow(const std::shared_ptr<CatalogManager>& source) {
  auto version = std::make_shared<CatalogVersion>(*source->current());
  version->source = source;
  version->catalog.setVersionNumber(newVersionNumber());
  clock_.raiseTo(source->clock().now());
  sequences_.follow({source, &source->storage().metadata()});
  CatalogVersionPtr replaced = std::move(version);
  const std::scoped_lock lock(currentMutex_);
  current_.swap(replaced);
}

std::shared_ptr<CatalogManager> CatalogManager::source() {
  const CatalogVersionPtr version = current();
  return version->source ? version->source
                         : std::shared_ptr<CatalogManager>(std::shared_ptr<void>(), this);
}

CatalogVersionPtr CatalogManager::current() const {
  {
    const std::scoped_lock lock(currentMutex_);
    if (!arriving_) return current_;
  }
  return pin().first;
}

// A commit may change rows and the catalog in one write. So a reader that finds a version arriving
// does not wait for it, but asks its own snapshot whether the write has happened.
std::pair<CatalogVersionPtr, SnapshotPtr> CatalogManager::pin() const {
  std::unique_lock lock(currentMutex_);
  while (true) {
    CatalogVersionPtr version = current_;
    const std::shared_ptr<const Arrival> arriving = arriving_;
    lock.unlock();
    SnapshotPtr snapshot = (version->source ? version->source->storage_ : storage_).snapshot();
    std::string record;
    const bool hasArrived =
        arriving && storage_.metadata().get({&records::nextId, 1}, snapshot.get(), record) &&
        record == arriving->nextIdRecord;
    lock.lock();
    if (version != current_ || arriving != arriving_) continue;
    if (!hasArrived) return {std::move(version), std::move(snapshot)};
    current_ = arriving->version;
    arriving_ = nullptr;
    // The lock is released first, because destroying the old version may take time.
    lock.unlock();
    return {arriving->version, std::move(snapshot)};
  }
}

std::pair<CatalogVersionPtr, SnapshotPtr> CatalogManager::pinBetweenChanges() {
  const std::scoped_lock lock(recordsMutex_);
  return pin();
}

TablePtr CatalogManager::latestTable(TableId id) const {
  const CatalogVersionPtr version = current();
  return {version, version->catalog.findTable(id)};
}

std::pair<TablePtr, SnapshotPtr> CatalogManager::pinTable(TableId id) const {
  auto [version, snapshot] = pin();
  return {TablePtr(version, version->catalog.findTable(id)), std::move(snapshot)};
}

Catalog CatalogManager::catalogAsOf(const Catalog& now, std::int64_t time,
                                    const std::string& tenant) const {
  return bennu::catalogAsOf(now, time, tenant, storage_.metadata(), bindExpressions_);
}

void CatalogManager::publish(const CatalogVersion& draft, const ChangedObjects& changed,
                             std::int64_t time, WriteBatch& batch,
                             absl::FunctionRef<void()> write) {
  const std::scoped_lock recordsLock(recordsMutex_);
  const CatalogVersionPtr before = current();
  const auto after = std::make_shared<CatalogVersion>(*before);
  after->copyChanges(draft, changed);
  after->catalog.setVersionNumber(newVersionNumber());

  const KeySpace& metadata = storage_.metadata();
  saveCatalogChanges(before->catalog, draft.catalog, changed, time, metadata, batch);
  for (const StoreId store : before->storesMissingFrom(*after, changed.tables))
    batch.remove(metadata, records::keyOf(records::guideposts, store));
  const auto arrival = std::make_shared<Arrival>(after);
  appendVarint(arrival->nextIdRecord, newId() + 1);
  batch.put(metadata, {&records::nextId, 1}, arrival->nextIdRecord);

  const auto setArriving = [&](std::shared_ptr<const Arrival> arriving, bool hasArrived) {
    const std::scoped_lock lock(currentMutex_);
    arriving_ = std::move(arriving);
    if (hasArrived) current_ = after;
  };
  setArriving(arrival, /*hasArrived=*/false);
  absl::Cleanup withdrawOnError = [&] { setArriving(nullptr, /*hasArrived=*/false); };
  sequences_.commit(draft.catalog.changedSequences(), batch, write);
  std::move(withdrawOnError).Cancel();
  setArriving(nullptr, /*hasArrived=*/true);
}

void CatalogManager::collectGuideposts(const CatalogVersion& version, const RowLayout& layout,
                                       std::uint64_t width, const Cancellation& cancellation) {
  Store& store = version.store(layout);
  store.changedBytes() = 0;
  GuidepostBuilder builder(layout, width);
  Cursor cursor(store.keySpace(), nullptr, Direction::Forward, /*fillsCache=*/false);
  std::size_t rows = 0;
  for (bool more = cursor.start(KeySpan().under({rowSpace})); more; more = cursor.step()) {
    if (++rows % batchRows == 0) cancellation.check();
    builder.add(cursor.key(), cursor.value().size());
  }
  storeGuideposts(version, layout, builder.finish(store.keySpace().estimateBytes()));
}

void CatalogManager::storeGuideposts(const CatalogVersion& version, const RowLayout& layout,
                                     Guideposts guideposts) {
  WriteBatch record;
  record.put(storage_.metadata(), records::keyOf(records::guideposts, layout.store),
             guideposts.packed());
  const std::scoped_lock lock(recordsMutex_);
  if (!current()->stores.contains(layout.store)) return;
  storage_.write(record, Durability::Process);
  version.store(layout).setGuideposts(std::make_shared<const Guideposts>(std::move(guideposts)));
}

}  // namespace bennu
