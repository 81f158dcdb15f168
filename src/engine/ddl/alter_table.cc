// ALTER TABLE. None of its forms rewrites a stored row.
#include <algorithm>

#include "base/common/text.h"
#include "base/expr/expr_text.h"
#include "engine/ddl/alter_view.h"
#include "engine/ddl/column_definition.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/definition_text.h"
#include "engine/ddl/parquet_tables.h"
#include "engine/ddl/streams.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "sql/parser/parser.h"
#include "storage/codec/row_key.h"
#include "storage/constraints/row_constraints.h"
#include "storage/kv/cursor.h"
#include "storage/tiers/expiry.h"

namespace bennu {
namespace {

// Returns a copy of the table to change, and takes its table lock exclusively to stop commits.
Table beginAltering(const CommandContext& context, SchemaChange& change, const ast::TableName& name,
                    bool mayBeStream = false) {
  Table table = context.tableToAlter(change.catalog(), name, mayBeStream);
  change.lockTable(table);
  return table;
}

// Removes the expired rows if the statement sets a TTL, so that a longer TTL cannot bring them
// back.
void prepareForNewTtl(const CommandContext& context, const ast::TableName& name,
                      std::span<const ast::Property> properties) {
  const auto isTtl = [](const ast::Property& each) {
    return text::equalsIgnoringCase(each.name.name.text, "TTL");
  };
  if (std::ranges::none_of(properties, isTtl)) return;
  context.session.requireWritable();
  context.requireNoTenant(name.name.position, "alter a table");
  Engine& engine = context.session.engine();
  const CatalogVersionPtr version = engine.catalogManager().current();
  const TablePtr table = resolveUserTable(context.bindContext(version->catalog), name);
  try {
    removeExpiredRows(engine.catalogManager(), engine.locks(), engine.memory(), table,
                      context.cancellation);
  } catch (const SQLException& error) {
    // Data errors are ignored, because setting a new TTL is the only way to repair a TTL condition
    // that fails on some row.
    if (!error.getSQLState().starts_with("22")) throw;
  }
}

// Segments and indexes that were built without write times cannot tell which rows have expired.
// This takes such segments out of use, and warns about such indexes.
void dropSegmentsWithoutWriteTimes(const CommandContext& context, const CatalogVersion& version,
                                   const Table& table) {
  for (const ChunkPtr& chunk : version.store(table.layout).chunks().forScan()->sealed)
    chunk->close();
  for (const Index* index : table.visibleIndexes()) {
    if (index->layout.holds(writeTimeColumn)) continue;
    context.outcome.warnings.push_back(
        fmt::format("The index {} must look up each row's age until it is rebuilt.",
                    table.nameOf(*index).name.toSql()));
  }
}

// Applies `properties`, updates the table's change stream and views, and publishes the change.
void finishAltering(const CommandContext& context, SchemaChange& change, Table table,
                    std::span<const ast::Property> properties) {
  const Table before = *change.catalog().findTable(table.id);
  applyTableProperties(context, properties, PropertyMoment::Alteration, table);
  finishProperties(context, change, &before, table);
  const TablePtr altered = change.define(std::move(table));
  syncStreamColumns(change, *altered);
  refreshViewsOn(context, change, *altered);
  if (altered->streamId != 0)
    refreshViewsOn(context, change, *change.catalog().findTable(altered->streamId));
  requireValidViewIndexes(change.catalog(), *altered);
  context.publish(change);

  if (altered->needsWriteTimes() && !before.needsWriteTimes())
    dropSegmentsWithoutWriteTimes(context, *change.draft(), *altered);
  if (altered->options.compression == before.options.compression) return;
  for (const RowLayout* layout : altered->layouts()) {
    change.draft()->store(*layout).family().setCompression(altered->options.compression);
  }
}

bool hasRows(const CatalogVersion& version, const Table& table) {
  const Store& store = version.store(table.layout);
  Cursor cursor(store.family(), nullptr, Direction::Forward);
  return store.hasFiles() || cursor.start(KeySpan().under({rowSpace}));
}

void addToKey(Table& table, const Column& column, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  if (definition.isRowTimestamp)
    failAt(at, ErrorCode::RowTimestampAdded,
           "A ROW_TIMESTAMP can be declared only when its table is created.");
  if (!column.isNullable || !column.defaultValue.isNull()) {
    failAt(
        at, ErrorCode::AddedKeyNotNull,
        "A column that is added to the key is NULL in the rows that are there, so it cannot be NOT "
        "NULL or have a DEFAULT.");
  }
  extendKey(table, column, definition.isDescending, at);
}

// Returns whether the column determines which entries the index has, or what their keys are.
bool keyOrConditionUses(const Table& table, const Index& index, ColumnId column) {
  return (index.condition && index.condition->reads(column)) ||
         std::ranges::any_of(index.layout.key, [&](const KeyPart& part) {
           const std::optional<StoredExpression>& storedExpression =
               table.column(part.column).storedExpression;
           return storedExpression ? storedExpression->reads(column) : part.column == column;
         });
}

// Rewrites the stored expressions of `table` to use its current column names. `before` has the
// names that their text was written with.
void renameInStoredExpressions(const Table& before, Table& table) {
  const auto renameIn = [&](StoredExpression& storedExpression) {
    if (storedExpression.view || storedExpression.text.empty()) return;
    const TablePtr named = withOnlyColumnsOf(storedExpression, before);
    storedExpression.text =
        renameColumnsIn(storedExpression.text, [&](const ast::ColumnName& name) {
          return formatColumn(table, table.column(resolveColumn(*named, name).id));
        });
  };
  for (Column& column : table.columns) {
    if (column.storedExpression) renameIn(*column.storedExpression);
  }
  for (Index& index : table.indexes) {
    if (index.condition) renameIn(*index.condition);
  }
  if (table.ttl) renameIn(table.ttl->liveCondition);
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
    if (index.kind == IndexKind::Uncovered || index.view) continue;
    if (add.cascadesToAllIndexes || isNamed) indexes.push_back(&index);
  }
  return indexes;
}

}  // namespace

void execute(const CommandContext& context, const ast::AddColumns& add) {
  if (add.target.isView) return alterView(context, add);
  prepareForNewTtl(context, add.target.name, add.properties);
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, add.target.name);
  const std::vector<Index*> cascaded = cascadedIndexes(table, add);
  for (const ast::ColumnDefinition& definition : add.columns) {
    if (add.ifNotExists && findNameConflict(table, definition.column)) continue;
    // Another family has a column of this name, so stored expressions must now qualify that column.
    if (std::ranges::count(table.columns, definition.column.name.text, &Column::name) > 0)
      renameInStoredExpressions(Table(table), table);
    const Column& column = addColumn(context, table, definition, definition.isKey);
    if (!table.is<BaseTable>()) requirePlainColumn(table, definition);
    if (definition.isKey) {
      addToKey(table, column, definition);
      continue;
    }
    if (isRequired(column) && hasRows(*change.draft(), table)) {
      failAt(definition.column.name.position, ErrorCode::ConstraintViolated,
             "{} has rows, in which the NOT NULL column {} would be NULL. Give it a DEFAULT.",
             table.name.toSql(), quoteIfNeeded(column.name));
    }
    for (Index* index : cascaded) index->layout.addValue(column.id);
  }
  finishAltering(context, change, std::move(table), add.properties);
}

void execute(const CommandContext& context, const ast::DropColumns& drop) {
  if (drop.target.isView) return alterView(context, drop);
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, drop.target.name);
  for (const ast::ColumnName& name : drop.columns) {
    if (drop.ifExists && !findColumn(table, name)) continue;
    const Column column = resolveColumn(table, name);
    requireDroppable(table, column, name.name.position);
    if (table.ttl && table.ttl->liveCondition.reads(column.id)) {
      failAt(name.name.position, ErrorCode::ChangeNotAllowed, "The TTL of {} reads {}.",
             table.name.toSql(), quoteIfNeeded(column.name));
    }
    if (column.id == table.rowTsColumn) table.rowTsColumn = 0;
    std::erase_if(table.indexes,
                  [&](const Index& index) { return keyOrConditionUses(table, index, column.id); });
    table.dropUnusedExpressionColumns();
    for (Index& index : table.indexes) std::erase(index.layout.values, column.id);
    std::erase(table.layout.values, column.id);
    std::erase_if(table.columns, [&](const Column& each) { return each.id == column.id; });
  }
  finishAltering(context, change, std::move(table), {});
}

void execute(const CommandContext& context, const ast::SetProperties& set) {
  if (set.target.isView) return alterView(context, set);
  prepareForNewTtl(context, set.target.name, set.properties);
  SchemaChange change = context.beginChange();
  finishAltering(context, change,
                 beginAltering(context, change, set.target.name, /*mayBeStream=*/true),
                 set.properties);
}

void execute(const CommandContext& context, const ast::RenameTable& rename) {
  SchemaChange change = context.beginChange();
  const Table before = beginAltering(context, change, rename.table);
  const Position at = rename.newName.name.position;
  Table table = before;
  table.name = {rename.newName.schema.value_or(before.name.schema), rename.newName.name.text};
  (void)isNameFree(change.catalog(), table.ownedName(), at, /*ifNotExists=*/false);
  // The table's indexes move to the new schema with it, so their names must be free there too.
  for (const Index* index : table.visibleIndexes()) {
    if (table.nameOf(*index) == before.nameOf(*index)) continue;
    if (table.nameOf(*index) == table.ownedName())
      failAt(at, ErrorCode::TableExists, "{} has an index of that name.", before.name.toSql());
    (void)isNameFree(change.catalog(), table.nameOf(*index), at, /*ifNotExists=*/false);
  }
  renameInStoredExpressions(before, table);
  finishAltering(context, change, std::move(table), {});
}

void execute(const CommandContext& context, const ast::RenameColumn& rename) {
  SchemaChange change = context.beginChange();
  const Table before = beginAltering(context, change, rename.table);
  const Column column = resolveColumn(before, rename.column);
  ast::ColumnName name{.name = rename.newName};
  if (!column.isKey()) name.qualifiers = {column.family};
  if (findNameConflict(before, name)) {
    failAt(name.name.position, ErrorCode::DuplicateColumn, "Table {} already has a column {}.",
           before.name.toSql(), quoteIfNeeded(name.name.text));
  }
  Table table = before;
  std::ranges::find(table.columns, column.id, &Column::id)->name = name.name.text;
  renameInStoredExpressions(before, table);
  bindStoredExpressions(change.catalog(), table);
  for (Column& each : table.columns) {
    if (each.storedExpression && !each.storedExpression->view)
      each.name = describeExpr(*each.storedExpression->bound);
  }
  finishAltering(context, change, std::move(table), {});
}

}  // namespace bennu
