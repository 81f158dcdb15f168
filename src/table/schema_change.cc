#include "table/schema_change.h"

#include <utility>

#include "catalog/stored_catalog.h"
#include "common/clock.h"

namespace bennu {

SchemaChange::SchemaChange(TableDirectory& directory)
    : directory_(directory),
      oneAtATime_(directory.changeMutex_),
      before_(directory.current()),
      draft_(std::make_shared<Edition>(*before_)) {
  draft_->catalog.advanceVersion();
}

SchemaChange::~SchemaChange() {
  for (const std::shared_ptr<Store>& store : unpublished_) dropStore(*store);
}

TableId SchemaChange::newTableId() {
  const TableId id = directory_.nextId_++;
  draft_->states[id] = std::make_shared<TableState>();
  return id;
}

StoreId SchemaChange::newStore(const Table& table) {
  const RowLayout layout{.store = directory_.nextId_++};
  directory_.openStore(*draft_, table, layout,
                       directory_.storage().createFamily(std::to_string(layout.store)), nullptr);
  unpublished_.push_back(draft_->stores.at(layout.store));
  return layout.store;
}

void SchemaChange::stopCommits(const Table& table) {
  gates_.emplace_back(before_->state(table).gate);
}

TablePtr SchemaChange::put(Table table) {
  table.lastDdlTime = currentTimeMillis();
  if (before_->catalog.findTable(table.id)) ++table.sequenceNumber;
  auto stamped = std::make_shared<const Table>(std::move(table));
  draft_->catalog.put(stamped);
  return stamped;
}

void SchemaChange::publish() {
  const auto edition = std::make_shared<Edition>(Edition{.catalog = draft_->catalog});
  for (const auto& [name, table] : edition->catalog.tables()) {
    if (table->system) continue;
    edition->states[table->id] = draft_->states.at(table->id);
    for (const RowLayout* layout : table->layouts()) {
      edition->stores[layout->store] = draft_->stores.at(layout->store);
    }
  }
  const Family& metadata = directory_.storage().metadata();
  WriteBatch records;
  saveCatalogChanges(before_->catalog, edition->catalog, directory_.nextId_, metadata, records);
  std::vector<std::shared_ptr<Store>> retired;
  for (const auto& [id, store] : draft_->stores) {
    if (edition->stores.contains(id)) continue;
    records.remove(metadata, guidepostsKey(id));
    retired.push_back(store);
  }

  // A write that reports failure may still be there after a reopen, and would then need its stores.
  unpublished_.clear();
  directory_.publish(edition, records);
  gates_.clear();
  for (const std::shared_ptr<Store>& store : retired) dropStore(*store);
  oneAtATime_.unlock();
}

void SchemaChange::dropStore(Store& store) noexcept {
  try {
    store.chunks().dropAll(/*isFinal=*/true);
    directory_.storage().dropFamily(store.family());
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch)
    // No catalog names it, so the next opening drops it.
  }
}

}  // namespace bennu
