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

std::int64_t findLastRowId(const RowLayout& layout, const Family& family) {
  std::int64_t last = 0;
  Cursor cursor(family, nullptr, Direction::Backward);
  for (int bucket = 0; bucket < bucketCount(layout); ++bucket) {
    if (!cursor.start(KeySpan().under(keyPrefix(layout, bucket)))) continue;
    std::string_view key = cursor.key().substr(keyPrefixSize(layout));
    last = std::max(last, readKeyPart(key, layout.key.front()).as<std::int64_t>());
  }
  return last;
}

// Tells a store of its files, and adds their places to `listed`.
void loadFiles(const Table& table, const Edition& edition, std::set<FilePlace>& listed) {
  Store& store = edition.store(table.layout);
  const std::vector<FileRecord> records = listAllFiles(store.family(), nullptr);
  store.files().add(table, records);
  std::atomic<std::int64_t>& lastRowId = edition.state(table).lastRowId;
  for (const FileRecord& record : records) {
    listed.insert(record.place);
    if (!table.isInFiles()) continue;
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

TableDirectory::TableDirectory(Storage& storage, FormulaBinder bindFormulas, std::size_t chunkRows)
    : storage_(storage),
      bindFormulas_(bindFormulas),
      files_(storage, chunkRows),
      sequences_(storage) {
  std::map<std::string, FamilyPtr> families = storage.takeOpenedFamilies();
  const auto take = [&](const std::string& name) {
    auto family = families.extract(name);
    return family.empty() ? nullptr : std::move(family.mapped());
  };
  StoredCatalog stored = loadCatalog(storage.metadata(), bindFormulas);
  nextId_ = stored.nextId;
  const auto edition = std::make_shared<Edition>(Edition{.catalog = std::move(stored.catalog)});

  std::set<FilePlace> listedFiles;
  for (const auto& [name, table] : edition->catalog.tables()) {
    if (table->system) continue;
    for (const RowLayout* layout : table->layouts()) {
      FamilyPtr rows = take(std::to_string(layout->store));
      if (!rows) {
        fail(ErrorCode::Corruption, "The rows of {} are missing from the database.", name.toSql());
      }
      openStore(*edition, *table, *layout, std::move(rows),
                take(ChunkSet::familyNameOf(layout->store)));
    }
    edition->states[table->id] = std::make_shared<TableState>(storage, table->id);
    if (table->isInFiles() || table->layout.ranges) loadFiles(*table, *edition, listedFiles);
    if (!table->hasRowId() || table->isInFiles()) continue;
    edition->state(*table).lastRowId =
        findLastRowId(table->layout, edition->store(table->layout).family());
  }
  if (!storage.options().isReadOnly) {
    for (const auto& [name, orphan] : families) storage.dropFamily(*orphan);
    files_.discardAllBut(listedFiles);
  }
  current_ = edition;
}

TableDirectory::~TableDirectory() {
  files_.discardRetired();
  for (const auto& [id, state] : current_->states) {
    state->deletedUntil.settle();
    state->lastPosition.settle();
  }
  std::vector<FamilyPtr> families;
  for (const auto& [id, store] : current_->stores) {
    std::ranges::copy(store->families(), std::back_inserter(families));
  }
  storage_.flushBeforeClosing(families);
}

void TableDirectory::openStore(Edition& edition, const Table& table, const RowLayout& layout,
                               FamilyPtr family, FamilyPtr segments) {
  if (table.options.compression != TableOptions().compression && !storage_.options().isReadOnly) {
    family->setCompression(table.options.compression);
  }
  if (table.layout.ranges) family->hideAbandonedRanges();
  const auto store = std::make_shared<Store>(storage_, files_, layout.store, std::move(family),
                                             std::move(segments));
  if (std::string packed;
      storage_.metadata().get(records::keyOf(records::guideposts, layout.store), nullptr, packed)) {
    store->setGuideposts(std::make_shared<const Guideposts>(std::move(packed)));
  }
  edition.stores[layout.store] = store;
}

EditionPtr TableDirectory::current() const {
  const std::scoped_lock lock(currentMutex_);
  return current_;
}

// DDL publishes before it lets commits go on. So if the edition is the same on both sides of the
// snapshot, every index that it lists is complete in that snapshot.
std::pair<EditionPtr, SnapshotPtr> TableDirectory::pin() const {
  while (true) {
    EditionPtr edition = current();
    SnapshotPtr snapshot = storage_.snapshot();
    const std::scoped_lock lock(currentMutex_);
    if (edition == current_) return {std::move(edition), std::move(snapshot)};
  }
}

std::pair<EditionPtr, SnapshotPtr> TableDirectory::pinBetweenChanges() {
  const std::scoped_lock lock(recordsMutex_);
  return pin();
}

Catalog TableDirectory::catalogAsOf(const Catalog& now, std::int64_t time,
                                    const std::string& tenant) const {
  return bennu::catalogAsOf(now, time, tenant, storage_.metadata(), bindFormulas_);
}

void TableDirectory::publish(EditionPtr edition, WriteBatch& changes, Ingestion& rows) {
  const std::scoped_lock recordsLock(recordsMutex_);
  rows.commit(changes);
  const std::scoped_lock lock(currentMutex_);
  current_.swap(edition);
}

void TableDirectory::collectGuideposts(const Edition& edition, const RowLayout& layout,
                                       std::uint64_t width, const Cancellation& cancellation) {
  Store& store = edition.store(layout);
  store.changedBytes() = 0;
  GuidepostBuilder builder(layout, width);
  Cursor cursor(store.family(), nullptr, Direction::Forward, /*fillsCache=*/false);
  std::size_t rows = 0;
  for (bool more = cursor.start(KeySpan().under({rowSpace})); more; more = cursor.step()) {
    if (++rows % batchRows == 0) cancellation.check();
    builder.add(cursor.key(), cursor.value().size());
  }
  storeGuideposts(edition, layout, builder.finish(store.family().estimateBytes()));
}

void TableDirectory::storeGuideposts(const Edition& edition, const RowLayout& layout,
                                     Guideposts guideposts) {
  WriteBatch record;
  record.put(storage_.metadata(), records::keyOf(records::guideposts, layout.store),
             guideposts.packed());
  const std::scoped_lock lock(recordsMutex_);
  if (!current()->stores.contains(layout.store)) return;
  storage_.write(record, Durability::Process);
  edition.store(layout).setGuideposts(std::make_shared<const Guideposts>(std::move(guideposts)));
}

}  // namespace bennu
