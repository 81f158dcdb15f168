#include "catalog/catalog.h"

#include "catalog/system_tables.h"

namespace bennu {

Catalog::Catalog() {
  for (const TablePtr& table : systemTables()) tables_.emplace(table->name, table);
}

TablePtr Catalog::findTable(const QualifiedName& name) const {
  const auto found = tables_.find(name);
  return found == tables_.end() ? nullptr : found->second;
}

const Table* Catalog::findTable(TableId id) const {
  const auto found = tablesById_.find(id);
  return found == tablesById_.end() ? nullptr : found->second.get();
}

TablePtr Catalog::findTableOfIndex(const QualifiedName& index) const {
  const auto found = tablesByIndex_.find(index);
  return found == tablesByIndex_.end() ? nullptr : found->second;
}

TablePtr Catalog::findView(const QualifiedName& name) const {
  const auto found = views_.find(name);
  return found == views_.end() ? nullptr : found->second;
}

void Catalog::put(TablePtr table) {
  remove(table->id);
  tables_[table->name] = table;
  for (const Index& index : table->indexes)
    tablesByIndex_[{table->name.schema, index.name}] = table;
  tablesById_[table->id] = std::move(table);
}

void Catalog::remove(TableId id) {
  const auto entry = tablesById_.extract(id);
  if (entry.empty()) return;
  const Table& table = *entry.mapped();
  tables_.erase(table.name);
  for (const Index& index : table.indexes) tablesByIndex_.erase({table.name.schema, index.name});
}

}  // namespace bennu
