// Adds and drops the primary key of an existing table. A table without one is keyed by a row id, so
// both rewrite its rows.
#include <algorithm>

#include "engine/ddl/alter_table.h"
#include "engine/ddl/column_definition.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/table_rewrite.h"
#include "sql/binder/name_resolution.h"

namespace bennu {
namespace {

void requireReplaceableKey(const Catalog& catalog, const Table& table, Position at) {
  const auto sharesRows = [](const TablePtr& view) {
    return view->as<ViewDefinition>().sharesRows;
  };
  const bool isInUse =
      table.layout.ranges || table.layout.saltedParts != 0 || table.options.isMultiTenant ||
      table.rowTimestampColumn != 0 ||
      std::ranges::any_of(table.indexes, [](const Index& index) { return index.view.has_value(); });
  const auto hasViewKey = [&](const KeyPart& part) {
    return table.column(part.column).isHidden && part.isNullable;
  };
  if (isInUse || (std::ranges::any_of(table.layout.key, hasViewKey) &&
                  std::ranges::any_of(catalog.viewsOn(table.id), sharesRows)))
    failAt(at, ErrorCode::ChangeNotAllowed,
           "The key of {} cannot change, because its partitions, tenants, row times or views "
           "depend on it.",
           table.name.toSql());
}

// Turns the key's columns into ordinary ones, and removes those that are hidden.
void dissolveKey(Table& table) {
  for (const KeyPart& part : std::exchange(table.layout.key, {})) {
    const auto column = std::ranges::find(table.columns, part.column, &Column::id);
    if (column->isHidden) {
      table.columns.erase(column);
    } else {
      column->family = table.options.defaultFamily;
      table.layout.addValue(part.column);
    }
  }
  table.keyName.clear();
}

// Makes each index end with the table's new key.
void rekeyIndexes(Table& table) {
  for (Index& index : table.indexes) {
    RowLayout& layout = index.layout;
    layout.key.resize(index.indexedColumns);
    for (const KeyPart& part : table.layout.key) {
      std::erase(layout.values, part.column);
      if (!layout.holds(part.column)) layout.key.push_back(part);
    }
  }
}

}  // namespace

void addPrimaryKey(const CommandContext& context, const ast::TableName& name,
                   const ast::PrimaryKey& key) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, name);
  if (!table.is<BaseTable>())
    failAt(key.position, ErrorCode::NotSupported, "A Parquet table has no key.");
  if (!table.hasRowId())
    failAt(key.position, ErrorCode::SecondPrimaryKey, "{} has a primary key already.",
           table.name.toSql());
  requireReplaceableKey(change.catalog(), table, key.position);
  if (!key.name.empty())
    requireFreeConstraintName(change.catalog(), table, {key.name, key.position});
  dissolveKey(table);
  for (const auto& [columnName, isDescending, isRowTimestamp] : key.columns) {
    const Position at = columnName.name.position;
    Column& column = resolveColumnToChange(table, columnName);
    if (isRowTimestamp)
      failAt(at, ErrorCode::RowTimestampAdded,
             "A ROW_TIMESTAMP can be declared only when its table is created.");
    if (column.family != table.options.defaultFamily || column.id == table.rowTsColumn)
      failAt(at, ErrorCode::BadKeyColumn,
             "{} is named twice, is in a family of its own, or is the ROW_TS.",
             quoteIfNeeded(column.name));
    column.family.clear();
    column.isNullable = false;
    std::erase(table.layout.values, column.id);
    appendKeyColumn(table.layout, column, isDescending, at);
  }
  table.keyName = key.name;
  rekeyIndexes(table);
  rewriteTable(context, change, std::move(table), {}, /*endsStatement=*/true, key.position);
}

void dropPrimaryKey(const CommandContext& context, SchemaChange& change, Table table,
                    const ast::DropConstraint& drop) {
  requireReplaceableKey(change.catalog(), table, drop.name.position);
  for (const auto& [child, key] : change.catalog().referencesTo(table.id)) {
    if (!drop.cascades || table.findUniqueIndex(key->parentColumns)) continue;
    if (child->id == table.id) {
      removeConstraint(table, key->name);
      continue;
    }
    Table without = *change.catalog().findTable(child->id);
    removeConstraint(without, key->name);
    change.put(std::move(without));
  }
  dissolveKey(table);
  addRowId(table);
  rekeyIndexes(table);
  rewriteTable(context, change, std::move(table), {}, /*endsStatement=*/true, drop.name.position);
}

}  // namespace bennu
