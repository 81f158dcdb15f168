#include "storage/table/catalog_manager.h"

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

std::int64_t findLastRowId(const RowLayout& layout, const ColumnFamily& family) {
  std::int64_t last = 0;
  Cursor cursor(family, nullptr, Direction::Backward);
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
  const std::vector<FileRecord> records = listAllFiles(store.family(), nullptr);
  store.files().add(table, records);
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

TableState::TableState(Storage& storage, TableId table)
    : deletedUntil(storage, records::keyOf(records::deletedUntil, table), /*stride=*/1000,
                   Durability::Process),
      lastPosition(storage, records::keyOf(records::lastPosition, table), /*stride=*/100'000,
                   Durability::Disk) {}

CatalogManager::CatalogManager(Storage& storage, StoredExpressionBinder bindExpressions,
                               std::size_t chunkRows)
    : storage_(storage),
      bindExpressions_(bindExpressions),
      files_(storage, chunkRows),
      sequences_(storage) {
  std::map<std::string, ColumnFamilyPtr> families = storage.takeOpenedFamilies();
  const auto take = [&](const std::string& name) {
    auto family = families.extract(name);
    return family.empty() ? nullptr : std::move(family.mapped());
  };
  StoredCatalog stored = loadCatalog(storage.metadata(), bindExpressions);
  nextId_ = stored.nextId;
  const auto version =
      std::make_shared<CatalogVersion>(CatalogVersion{.catalog = std::move(stored.catalog)});

  std::set<FileLocation> listedFiles;
  for (const auto& [name, table] : version->catalog.tables()) {
    if (table->is<SystemTable>()) continue;
    for (const RowLayout* layout : table->layouts()) {
      ColumnFamilyPtr rows = take(std::to_string(layout->store));
      if (!rows) {
        fail(ErrorCode::Corruption, "The rows of {} are missing from the database.", name.toSql());
      }
      openStore(*version, *table, *layout, std::move(rows),
                take(ChunkSet::familyNameOf(layout->store)));
    }
    version->states[table->id] = std::make_shared<TableState>(storage, table->id);
    if (table->mayListFiles()) loadFiles(*table, *version, listedFiles);
    if (!table->hasRowStore() || !table->hasRowId()) continue;
    version->state(*table).lastRowId =
        findLastRowId(table->layout, version->store(table->layout).family());
  }
  if (!storage.options().isReadOnly) {
    for (const auto& [name, orphan] : families) storage.dropFamily(*orphan);
    files_.discardAllBut(listedFiles);
  }
  current_ = version;
}

CatalogManager::~CatalogManager() {
  files_.discardRetired();
  for (const auto& [id, state] : current_->states) {
    state->deletedUntil.storeExactValue();
    state->lastPosition.storeExactValue();
  }
  std::vector<ColumnFamilyPtr> families;
  for (const auto& [id, store] : current_->stores) {
    std::ranges::copy(store->families(), std::back_inserter(families));
  }
  storage_.flushBeforeClosing(families);
}

void CatalogManager::openStore(CatalogVersion& version, const Table& table, const RowLayout& layout,
                               ColumnFamilyPtr family, ColumnFamilyPtr segments) {
  if (table.options.compression != TableOptions().compression && !storage_.options().isReadOnly) {
    family->setCompression(table.options.compression);
  }
  if (table.layout.ranges) family->honourRangeDeletions();
  const auto store = std::make_shared<Store>(storage_, files_, layout.store, std::move(family),
                                             std::move(segments));
  if (std::string packed;
      storage_.metadata().get(records::keyOf(records::guideposts, layout.store), nullptr, packed)) {
    store->setGuideposts(std::make_shared<const Guideposts>(std::move(packed)));
  }
  version.stores[layout.store] = store;
}

CatalogVersionPtr CatalogManager::current() const {
  const std::scoped_lock lock(currentMutex_);
  return current_;
}

// DDL publishes before it lets commits continue. So if the catalog version is the same before and
// after the snapshot is taken, every index that the version lists is complete in that snapshot.
std::pair<CatalogVersionPtr, SnapshotPtr> CatalogManager::pin() const {
  while (true) {
    CatalogVersionPtr version = current();
    SnapshotPtr snapshot = storage_.snapshot();
    const std::scoped_lock lock(currentMutex_);
    if (version == current_) return {std::move(version), std::move(snapshot)};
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

void CatalogManager::publish(CatalogVersionPtr version, WriteBatch& changes, Ingestion& rows) {
  const std::scoped_lock recordsLock(recordsMutex_);
  rows.commit(changes);
  const std::scoped_lock lock(currentMutex_);
  current_.swap(version);
}

void CatalogManager::collectGuideposts(const CatalogVersion& version, const RowLayout& layout,
                                       std::uint64_t width, const Cancellation& cancellation) {
  Store& store = version.store(layout);
  store.changedBytes() = 0;
  GuidepostBuilder builder(layout, width);
  Cursor cursor(store.family(), nullptr, Direction::Forward, /*fillsCache=*/false);
  std::size_t rows = 0;
  for (bool more = cursor.start(KeySpan().under({rowSpace})); more; more = cursor.step()) {
    if (++rows % batchRows == 0) cancellation.check();
    builder.add(cursor.key(), cursor.value().size());
  }
  storeGuideposts(version, layout, builder.finish(store.family().estimateBytes()));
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
