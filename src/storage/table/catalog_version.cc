#include "storage/table/catalog_version.h"

#include "storage/catalog/record_keys.h"
#include "storage/table/index_router.h"

namespace bennu {

TableState::TableState(Storage& storage, TableId table, bool isTemporary)
    : deletedUntil(storage, isTemporary ? "" : records::keyOf(records::deletedUntil, table),
                   /*stride=*/1000, Durability::Process),
      lastPosition(storage, records::keyOf(records::lastPosition, table), /*stride=*/100'000,
                   Durability::Remote) {}

std::shared_ptr<const IndexRouter> CatalogVersion::indexRouter(const Table& table) const {
  TableState& shared = state(table);
  const std::scoped_lock lock(shared.indexRouterMutex);
  if (!shared.indexRouter || &shared.indexRouter->table() != &table)
    shared.indexRouter = std::make_shared<const IndexRouter>(catalog.shareTable(table.id));
  return shared.indexRouter;
}

// All of the tables are removed before any is added, because one may have taken another's name.
void CatalogVersion::copyChanges(const CatalogVersion& source, const ChangedObjects& changed) {
  for (const auto& [id, unused] : changed.tables) {
    const TablePtr old = catalog.shareTable(id);
    if (!old) continue;
    for (const RowLayout* layout : old->layouts()) stores.erase(layout->store);
    states.erase(id);
    catalog.remove(id);
  }
  for (const auto& [id, unused] : changed.tables) {
    const TablePtr table = source.catalog.shareTable(id);
    if (!table) continue;
    for (const RowLayout* layout : table->layouts())
      stores.set(layout->store, source.stores.at(layout->store));
    states.set(id, source.states.at(id));
    catalog.put(table);
  }
  for (const auto& [name, unused] : changed.schemas)
    catalog.setSchema(name, source.catalog.schemas().contains(name));
  for (const auto& [object, unused] : changed.details)
    catalog.setDetails(object, source.catalog.detailsOf(object));
  for (const auto& [name, unused] : changed.functions) {
    const Catalog::Functions& functions = source.catalog.functions();
    catalog.setFunction(name, functions.contains(name) ? functions.at(name) : nullptr);
  }
}

std::vector<StoreId> CatalogVersion::storesMissingFrom(
    const CatalogVersion& later, const PersistentMap<TableId, bool>& tables) const {
  std::vector<StoreId> missing;
  for (const auto& [id, unused] : tables) {
    const Table* table = catalog.findTable(id);
    const Table* laterTable = later.catalog.findTable(id);
    for (const RowLayout* layout : table ? table->layouts() : std::vector<const RowLayout*>()) {
      if (!laterTable || !laterTable->findLayout(layout->store)) missing.push_back(layout->store);
    }
  }
  return missing;
}

}  // namespace bennu
