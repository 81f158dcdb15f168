#include "storage/table/schema_change.h"

#include <algorithm>
#include <utility>

#include "base/common/clock.h"
#include "storage/catalog/record_keys.h"
#include "storage/catalog/stored_catalog.h"

namespace bennu {

SchemaChange::SchemaChange(CatalogManager& catalogManager, std::optional<std::int64_t> time)
    : catalogManager_(catalogManager),
      oneAtATime_(catalogManager.changeMutex_),
      before_(catalogManager.current()),
      draft_(std::make_shared<CatalogVersion>(*before_)),
      time_(time.value_or(currentTimeMillis())) {
  draft_->catalog.advanceVersion();
}

SchemaChange::~SchemaChange() {
  for (const std::shared_ptr<Store>& store : unpublished_) dropStore(*store);
}

TableId SchemaChange::newTableId() {
  const TableId id = catalogManager_.nextId_++;
  draft_->states[id] = std::make_shared<TableState>(catalogManager_.storage(), id);
  return id;
}

StoreId SchemaChange::newStore(const Table& table) {
  const RowLayout layout{.store = catalogManager_.nextId_++};
  catalogManager_.openStore(*draft_, table, layout,
                            catalogManager_.storage().createFamily(std::to_string(layout.store)),
                            nullptr);
  unpublished_.push_back(draft_->stores.at(layout.store));
  return layout.store;
}

void SchemaChange::lockTable(const Table& table) {
  TableLock& tableLock = draft_->state(table).tableLock;
  if (std::ranges::count(tableLocks_, &tableLock, &std::unique_lock<TableLock>::mutex) == 0)
    tableLocks_.emplace_back(tableLock);
}

TablePtr SchemaChange::put(Table table) {
  table.lastDdlTime = currentTimeMillis();
  const Catalog& before = before_->catalog;
  const TablePtr earlierView =
      table.is<ViewDefinition>() ? before.findView(table.ownedName()) : nullptr;
  if (const Table* earlier =
          table.is<ViewDefinition>() ? earlierView.get() : before.findTable(table.id))
    table.sequenceNumber = earlier->sequenceNumber + 1;
  auto stamped = std::make_shared<const Table>(std::move(table));
  stamped->is<ViewDefinition>() ? draft_->catalog.putView(stamped) : draft_->catalog.put(stamped);
  return stamped;
}

TablePtr SchemaChange::define(Table table) {
  table.definedAt = std::max(table.definedAt, time_);
  return put(std::move(table));
}

void SchemaChange::removeFiles(Store& store, std::span<const FileRecord> records) {
  for (const FileRecord& record : records) batch_.remove(store.family(), record.key());
  removedFiles_.emplace_back(&store, std::vector(records.begin(), records.end()));
}

void SchemaChange::publish() {
  Ingestion none(catalogManager_.storage());
  publish(none);
}

void SchemaChange::publish(Ingestion& rows) {
  const auto version = std::make_shared<CatalogVersion>(CatalogVersion{.catalog = draft_->catalog});
  for (const auto& [name, table] : version->catalog.tables()) {
    if (table->is<SystemTable>()) continue;
    version->states[table->id] = draft_->states.at(table->id);
    for (const RowLayout* layout : table->layouts()) {
      version->stores[layout->store] = draft_->stores.at(layout->store);
    }
  }
  const ColumnFamily& metadata = catalogManager_.storage().metadata();
  saveCatalogChanges(before_->catalog, {draft_->catalog, catalogManager_.nextId_}, time_, metadata,
                     batch_);
  version->catalog.forgetChangedViews();
  std::vector<std::shared_ptr<Store>> retired;
  for (const auto& [id, store] : draft_->stores) {
    if (version->stores.contains(id)) continue;
    batch_.remove(metadata, records::keyOf(records::guideposts, id));
    retired.push_back(store);
    if (store->hasFiles())
      removedFiles_.emplace_back(store.get(), listAllFiles(store->family(), nullptr));
  }

  // A write that reports failure may still be there when the database is reopened, and it would
  // then need the new stores. So the destructor must no longer drop them.
  unpublished_.clear();
  catalogManager_.publish(version, batch_, rows);
  tableLocks_.clear();
  for (const std::shared_ptr<Store>& store : retired) dropStore(*store);
  oneAtATime_.unlock();
  for (const auto& [store, files] : removedFiles_) store->files().remove(files);
}

void SchemaChange::dropStore(Store& store) noexcept {
  try {
    store.chunks().dropAll(/*isFinal=*/true);
    catalogManager_.storage().dropFamily(store.family());
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // No catalog names the store, so it is dropped when the database is next opened.
  }
}

}  // namespace bennu
