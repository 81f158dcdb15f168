#include "storage/catalog/catalog.h"

#include <algorithm>

#include "storage/catalog/record_keys.h"
#include "storage/catalog/system_tables.h"
#include "storage/catalog/table_record.h"

namespace bennu {

Catalog::Catalog(const ColumnFamily& metadata) : metadata_(&metadata) {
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

TablePtr Catalog::findTableOfIndex(const OwnedName& index) const {
  const auto found = tablesByIndex_.find(index);
  return found == tablesByIndex_.end() ? nullptr : found->second;
}

TablePtr Catalog::viewIn(std::string_view record) const {
  Table view = decodeTable(record);
  return view.definedAt < viewsHiddenFrom_ ? std::make_shared<const Table>(std::move(view))
                                           : nullptr;
}

TablePtr Catalog::findView(const OwnedName& name) const {
  if (const auto changed = changedViews_.find(name); changed != changedViews_.end())
    return changed->second;
  std::string record;
  return metadata_->get(records::keyOf(records::view, name), nullptr, record) ? viewIn(record)
                                                                              : nullptr;
}

std::vector<TablePtr> Catalog::viewsUnder(const std::string& prefix) const {
  std::vector<TablePtr> views;
  records::forEach(*metadata_, prefix, [&](std::string_view key, std::string_view record) {
    if (!changedViews_.contains(records::nameIn(key))) views.push_back(viewIn(record));
  });
  for (const auto& [name, view] : changedViews_) {
    if (records::keyOf(records::view, name).starts_with(prefix)) views.push_back(view);
  }
  std::erase(views, nullptr);
  return views;
}

std::vector<TablePtr> Catalog::allViews() const { return viewsUnder({records::view}); }

std::vector<TablePtr> Catalog::viewsOf(const std::string& tenant) const {
  return viewsUnder(records::prefixOf(records::view, tenant));
}

std::vector<TablePtr> Catalog::viewsOn(TableId source) const {
  std::set<OwnedName> names;
  const std::string prefix = records::keyOf(records::dependent, source);
  records::forEach(*metadata_, prefix, [&](std::string_view key, std::string_view) {
    names.insert(records::nameIn(key.substr(prefix.size())));
  });
  for (const auto& [name, view] : changedViews_) names.insert(name);

  std::vector<TablePtr> views;
  for (const OwnedName& name : names) {
    const TablePtr view = findView(name);
    if (view && std::ranges::count(view->as<ViewDefinition>().sources, source) > 0)
      views.push_back(view);
  }
  return views;
}

void Catalog::put(TablePtr table) {
  remove(table->id);
  tables_[table->name] = table;
  for (const Index& index : table->indexes) tablesByIndex_[table->nameOf(index)] = table;
  tablesById_[table->id] = std::move(table);
}

void Catalog::remove(TableId id) {
  const auto entry = tablesById_.extract(id);
  if (entry.empty()) return;
  const Table& table = *entry.mapped();
  tables_.erase(table.name);
  for (const Index& index : table.indexes) tablesByIndex_.erase(table.nameOf(index));
}

}  // namespace bennu
