#include "engine/ddl/alter_view.h"

#include <algorithm>
#include <set>
#include <utility>

#include "engine/ddl/column_definition.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/view_columns.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/resolved_table.h"
#include "storage/index/index_states.h"

namespace bennu {
namespace {

Table viewToAlter(const CommandContext& context, const Catalog& catalog,
                  const ast::TableName& name) {
  const TablePtr view = context.findOwnView(catalog, name, /*ifExists=*/false);
  (void)storedTableOf(catalog, view, name.name.position);
  return *view;
}

// Returns the table as the view exposes it, without binding the view's WHERE.
Table resolveVisibleTable(const CommandContext& context, const Catalog& catalog,
                          const Table& view) {
  BindContext binding = context.bindContext(catalog);
  binding.skipsConditionOf = view.id;
  return resolveTable(binding, std::make_shared<const Table>(view)).visible;
}

// Puts the altered view in the draft, and refreshes the views that read it. Returns the table whose
// rows the view shares.
Table redefine(const CommandContext& context, SchemaChange& change, const Table& view) {
  Table described;
  try {
    described = describeView(context, change.catalog(), view);
  } catch (const SQLException& error) {
    fail(ErrorCode::ChangeNotAllowed, "The change would break the WHERE of {}. {}",
         view.name.toSql(), error.getReason());
  }
  const TablePtr altered = change.define(std::move(described));
  refreshViewsOn(context, change, *altered);
  return *storedTableOf(change.catalog(), altered, {});
}

// Updates the indexes on a view, and on the views that read it, after columns are dropped. An index
// is dropped if its key or its condition used such a column. An index that only included the column
// just loses it.
void updateIndexes(SchemaChange& change, Table table, const Table& view,
                   const std::set<std::string>& dropped) {
  std::set<TableId> views{view.id};
  for (const TablePtr& below : change.catalog().viewsOn(view.id)) views.insert(below->id);
  const auto isAffected = [&](const Index& index) {
    return index.view && views.contains(index.view->id);
  };
  if (std::ranges::none_of(table.indexes, isAffected)) return;

  for (const std::string& index : brokenViewIndexes(change.catalog(), table))
    removeIndex(table, index);
  for (Index& index : table.indexes) {
    if (isAffected(index))
      std::erase_if(index.view->dynamicColumns,
                    [&](const Column& each) { return dropped.contains(identityOf(each)); });
  }
  change.put(std::move(table));
}

}  // namespace

void alterView(const CommandContext& context, const ast::AddColumns& add) {
  SchemaChange change = context.beginChange();
  Table view = viewToAlter(context, change.catalog(), add.target.name);
  if (add.cascadesToAllIndexes || !add.cascadeIndexes.empty()) {
    failAt(add.target.name.name.position, ErrorCode::NotSupported,
           "ALTER VIEW takes no CASCADE INDEX. Create the index again.");
  }
  ignoreViewProperties(context, add.properties);
  for (const ast::ColumnDefinition& definition : add.columns) {
    if (add.ifNotExists &&
        findNameConflict(resolveVisibleTable(context, change.catalog(), view), definition.column))
      continue;
    addViewColumn(context, change, view, definition);
  }
  requireValidViewIndexes(change.catalog(), redefine(context, change, view));
  if (std::ranges::any_of(add.columns, &ast::ColumnDefinition::isKey))
    requireSeparateKeys(context, change.catalog(), view, add.target.name.name.position);
  context.apply(change);
}

void alterView(const CommandContext& context, const ast::DropColumns& drop) {
  SchemaChange change = context.beginChange();
  Table view = viewToAlter(context, change.catalog(), drop.target.name);
  std::set<std::string> dropped;
  for (const ast::ColumnName& name : drop.columns) {
    const Table seen = resolveVisibleTable(context, change.catalog(), view);
    if (drop.ifExists && !findColumn(seen, name)) continue;
    const Column column = resolveColumn(seen, name);
    requireDroppable(seen, column, name.name.position);
    const std::string& identity = *dropped.insert(identityOf(column)).first;
    if (std::erase_if(view.as<ViewDefinition>().ownColumns,
                      [&](const Column& own) { return identityOf(own) == identity; }) == 0)
      view.as<ViewDefinition>().droppedColumns.push_back(identity);
  }
  updateIndexes(change, redefine(context, change, view), view, dropped);
  context.apply(change);
}

void alterView(const CommandContext& context, const ast::SetProperties& set) {
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  (void)context.findOwnView(version->catalog, set.target.name, /*ifExists=*/false);
  ignoreViewProperties(context, set.properties);
}

}  // namespace bennu
