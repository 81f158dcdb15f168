#include "storage/catalog/catalog.h"

#include <algorithm>

#include "storage/catalog/record_keys.h"
#include "storage/catalog/system_tables.h"
#include "storage/catalog/table_record.h"

namespace bennu {

Catalog::Catalog(const KeySpace& metadata) : metadata_(&metadata) {
  for (const TablePtr& table : systemTables()) tables_.set(table->name, table);
}

TablePtr Catalog::findTable(const QualifiedName& name) const {
  const TablePtr* found = tables_.find(name);
  return found ? *found : nullptr;
}

const Table* Catalog::findTable(TableId id) const {
  const TablePtr* found = tablesById_.find(id);
  return found ? found->get() : nullptr;
}

const ObjectDetails& Catalog::detailsOf(const std::string& recordKey) const {
  // It is never destroyed, because a connection in a static variable may outlive any other static
  // object.
  static const auto* const none = new ObjectDetails();
  const ObjectDetails* found = details_.find(recordKey);
  return found ? *found : *none;
}

const ObjectDetails& Catalog::detailsOfSchema(const std::string& name) const {
  return detailsOf(records::schema + name);
}

const ObjectDetails& Catalog::detailsOfSequence(const OwnedName& name) const {
  return detailsOf(records::keyOf(records::sequence, name));
}

TablePtr Catalog::shareTable(TableId id) const {
  const TablePtr* found = tablesById_.find(id);
  return found ? *found : nullptr;
}

TablePtr Catalog::findTableOfIndex(const OwnedName& index) const {
  const TablePtr* found = tablesByIndex_.find(index);
  return found ? *found : nullptr;
}

bool Catalog::hasTemporary(const std::string& name) const {
  const QualifiedName qualified{std::string(temporarySchema), name};
  TablePtr table = findTable(qualified);
  if (!table) table = findTableOfIndex({"", qualified});
  return table && table->temporary;
}

std::vector<Catalog::Reference> Catalog::referencesTo(TableId parent) const {
  std::vector<Reference> references;
  if (!isReferenced(parent)) return references;
  for (const auto& [id, unused] : childrenOf_.at(parent)) {
    const TablePtr& child = tablesById_.at(id);
    for (const ForeignKey& key : child->foreignKeys) {
      if (key.parent == parent) references.push_back({child, &key});
    }
  }
  return references;
}

TablePtr Catalog::viewIn(std::string_view record) const {
  Table view = decodeTable(record);
  return view.definedAt < viewsHiddenFrom_ ? std::make_shared<const Table>(std::move(view))
                                           : nullptr;
}

TablePtr Catalog::findView(const OwnedName& name) const {
  if (const TablePtr* changed = changedViews_.find(name)) return *changed;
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

std::vector<TablePtr> Catalog::viewsOn(TableId source, const std::string& tenant) const {
  std::set<OwnedName> names;
  const std::string prefix = records::keyOf(records::dependent, source);
  const auto addNamesUnder = [&](const std::string& viewPrefix) {
    records::forEach(*metadata_, prefix + viewPrefix, [&](std::string_view key, std::string_view) {
      names.insert(records::nameIn(key.substr(prefix.size())));
    });
  };
  if (tenant.empty()) {
    addNamesUnder("");
  } else {
    addNamesUnder(records::prefixOf(records::view, ""));
    addNamesUnder(records::prefixOf(records::view, tenant));
  }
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
  tables_.set(table->name, table);
  for (const Index& index : table->indexes) tablesByIndex_.set(table->nameOf(index), table);
  for (const ForeignKey& key : table->foreignKeys) {
    auto children =
        isReferenced(key.parent) ? childrenOf_.at(key.parent) : PersistentMap<TableId, bool>();
    children.set(table->id, true);
    childrenOf_.set(key.parent, std::move(children));
  }
  const TableId id = table->id;
  tablesById_.set(id, std::move(table));
}

void Catalog::remove(TableId id) {
  const TablePtr table = shareTable(id);
  if (!table) return;
  tablesById_.erase(id);
  tables_.erase(table->name);
  for (const Index& index : table->indexes) tablesByIndex_.erase(table->nameOf(index));
  for (const ForeignKey& key : table->foreignKeys) {
    if (!isReferenced(key.parent)) continue;
    auto children = childrenOf_.at(key.parent);
    children.erase(id);
    children.empty() ? childrenOf_.erase(key.parent) : childrenOf_.set(key.parent, children);
  }
}

void Catalog::setSchema(const std::string& name, bool exists) {
  auto changed = std::make_shared<std::set<std::string>>(*schemas_);
  if (exists) {
    changed->insert(name);
  } else {
    changed->erase(name);
  }
  schemas_ = std::move(changed);
}

void Catalog::setFunction(const std::string& name, std::shared_ptr<const NativeFunction> function) {
  auto changed = std::make_shared<Functions>(*functions_);
  changed->erase(name);
  if (function) changed->emplace(name, std::move(function));
  functions_ = std::move(changed);
}

}  // namespace bennu
