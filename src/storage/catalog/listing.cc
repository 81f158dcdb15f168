#include "storage/catalog/listing.h"

#include <algorithm>
#include <utility>

#include "base/common/overloaded.h"

namespace bennu {
namespace {

std::vector<Relation> listWith(const Catalog& catalog, const std::vector<TablePtr>& views) {
  std::vector<Relation> relations;
  for (const auto& [name, table] : catalog.tables()) {
    relations.push_back({{"", name}, table});
    for (const Index* index : table->visibleIndexes())
      relations.push_back({table->nameOf(*index), table, index});
  }
  for (const TablePtr& view : views) relations.push_back({view->ownedName(), view});
  std::ranges::stable_sort(
      relations, {}, [](const Relation& each) -> const QualifiedName& { return each.name.name; });
  return relations;
}

}  // namespace

std::string_view Relation::typeName() const {
  if (index) return "INDEX";
  return std::visit(
      Overloaded{[](BaseTable) { return "TABLE"; }, [](ParquetTable) { return "TABLE"; },
                 [](ExternalTable) { return "TABLE"; },
                 [](const ViewDefinition&) { return "VIEW"; },
                 [](const StreamDefinition&) { return "CDC"; },
                 [](SystemTable) { return "SYSTEM TABLE"; }},
      table->kind);
}

std::vector<ListedColumn> Relation::columnsFor(const std::string& tenant) const {
  std::vector<ListedColumn> listed;
  for (const Column* column : index ? table->visibleColumns(*index) : table->visibleColumns()) {
    const bool isTenantColumn = !column->dynamic && column->id == table->tenantColumn();
    if (tenant.empty() || !isTenantColumn)
      listed.push_back({column, index ? column->nameInIndex() : column->name});
  }
  // Partition columns are not a primary key.
  if (!table->partitionKey().empty()) return listed;
  std::size_t position = 0;
  for (const KeyPart& part : (index ? index->layout : table->layout).key) {
    const auto found = std::ranges::find(listed, part.column, [&](const ListedColumn& each) {
      const Column& column = *each.column;
      return index && column.dynamic && !column.storedExpression ? column.dynamic->host : column.id;
    });
    if (found == listed.end()) continue;
    found->keyPosition = position++;
    found->isDescending = part.isDescending;
    found->isIndexed =
        index && std::cmp_less(&part - index->layout.key.data(), index->indexedColumns);
  }
  return listed;
}

std::vector<Relation> relationsSeenBy(const Catalog& catalog, const std::string& tenant) {
  std::vector<TablePtr> views = catalog.viewsOf("");
  if (!tenant.empty()) std::ranges::copy(catalog.viewsOf(tenant), std::back_inserter(views));
  std::vector<Relation> relations = listWith(catalog, views);
  std::erase_if(relations, [&](const Relation& each) { return !each.name.isSeenBy(tenant); });
  return relations;
}

std::vector<Relation> allRelations(const Catalog& catalog) {
  return listWith(catalog, catalog.allViews());
}

}  // namespace bennu
