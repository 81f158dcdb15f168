// ALTER TABLE. No form of it rewrites a row.
#include <algorithm>

#include "binder/name_resolution.h"
#include "codec/row_key.h"
#include "commands/column_definition.h"
#include "commands/table_properties.h"
#include "commands/views.h"
#include "storage/cursor.h"
#include "txn/constraints.h"

namespace bennu {
namespace {

// A copy of the table to change, with its commits stopped.
Table beginAltering(const DefinitionContext& context, SchemaChange& change,
                    const ast::TableName& name) {
  const TablePtr table = resolveUserTable(context.bindContext(change.catalog()), name);
  change.stopCommits(*table);
  return *table;
}

void finishAltering(const DefinitionContext& context, SchemaChange& change, Table table,
                    std::span<const ast::Property> properties) {
  const std::string compression = table.options.compression;
  applyTableProperties(context, properties, PropertyMoment::Alteration, table);
  const TablePtr altered = change.put(std::move(table));
  refreshViewsOn(change.catalog(), *altered);
  context.publish(change);
  if (altered->options.compression == compression) return;
  for (const RowLayout* layout : altered->layouts()) {
    change.draft()->store(*layout).family().setCompression(altered->options.compression);
  }
}

bool hasRows(const Edition& edition, const Table& table) {
  Cursor cursor(edition.store(table.layout).family(), nullptr, Direction::Forward);
  return cursor.start(KeySpan().under({rowSpace}));
}

// Stored keys leave out trailing NULLs, so they already are keys with this column NULL.
void extendKey(Table& table, const Column& column, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  if (table.hasRowId()) {
    failAt(at, ErrorCode::ChangeNotAllowed, "{} has no primary key to extend.", table.name.toSql());
  }
  if (!column.isNullable || !column.defaultValue.isNull()) {
    failAt(
        at, ErrorCode::AddedKeyNotNull,
        "A column that is added to the key is NULL in the rows that are there, so it cannot be NOT "
        "NULL or have a DEFAULT.");
  }
  appendKeyColumn(table.layout, column, definition.isDescending, at);
  for (Index& index : table.indexes)
    appendKeyColumn(index.layout, column, definition.isDescending, at);
}

// Whether the column decides which entries the index has, or their keys.
bool isShapedBy(const Table& table, const Index& index, ColumnId column) {
  return (index.condition && index.condition->reads(column)) ||
         std::ranges::any_of(index.layout.key, [&](const KeyPart& part) {
           const std::optional<Formula>& formula = table.column(part.column).formula;
           return formula ? formula->reads(column) : part.column == column;
         });
}

std::vector<Index*> cascadedIndexes(Table& table, const ast::AddColumns& add) {
  for (const ast::Name& name : add.cascadeIndexes) {
    if (table.findIndex(name.text)) continue;
    failAt(name.position, ErrorCode::IndexNotFound, "Table {} has no index {}.", table.name.toSql(),
           quoteIfNeeded(name.text));
  }
  std::vector<Index*> indexes;
  for (Index& index : table.indexes) {
    const bool isNamed = std::ranges::count(add.cascadeIndexes, index.name, &ast::Name::text) > 0;
    if (index.kind == IndexKind::Uncovered) continue;
    if (add.cascadesToAllIndexes || isNamed) indexes.push_back(&index);
  }
  return indexes;
}

}  // namespace

void execute(const DefinitionContext& context, const ast::AddColumns& add) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, add.table);
  const std::vector<Index*> cascaded = cascadedIndexes(table, add);
  for (const ast::ColumnDefinition& definition : add.columns) {
    if (add.ifNotExists && findClash(table, definition, definition.isKey)) continue;
    const Column& column = addColumn(context, table, definition, definition.isKey);
    if (definition.isKey) {
      extendKey(table, column, definition);
      continue;
    }
    if (isRequired(column) && hasRows(*change.draft(), table)) {
      failAt(definition.column.name.position, ErrorCode::ConstraintViolated,
             "{} has rows, in which the NOT NULL column {} would be NULL. Give it a DEFAULT.",
             table.name.toSql(), quoteIfNeeded(column.name));
    }
    for (Index* index : cascaded) index->layout.values.push_back(column.id);
  }
  finishAltering(context, change, std::move(table), add.properties);
}

void execute(const DefinitionContext& context, const ast::DropColumns& drop) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, drop.table);
  for (const ast::ColumnName& name : drop.columns) {
    if (drop.ifExists && !findColumn(table, name)) continue;
    const Column column = resolveColumn(table, name);
    if (column.isKey()) {
      failAt(name.name.position, ErrorCode::KeyColumnDropped,
             "The key column {} cannot be dropped.", quoteIfNeeded(column.name));
    }
    if (table.visibleColumns().size() == 1) {
      failAt(name.name.position, ErrorCode::ChangeNotAllowed, "{} is the only column of {}.",
             quoteIfNeeded(column.name), table.name.toSql());
    }
    std::erase_if(table.indexes,
                  [&](const Index& index) { return isShapedBy(table, index, column.id); });
    table.dropUnusedFormulas();
    for (Index& index : table.indexes) std::erase(index.layout.values, column.id);
    std::erase(table.layout.values, column.id);
    std::erase_if(table.columns, [&](const Column& each) { return each.id == column.id; });
  }
  finishAltering(context, change, std::move(table), {});
}

void execute(const DefinitionContext& context, const ast::SetProperties& set) {
  SchemaChange change = context.beginChange();
  finishAltering(context, change, beginAltering(context, change, set.table), set.properties);
}

}  // namespace bennu
