// ALTER TABLE, for the forms that add, drop and rename.
#include "engine/ddl/alter_table.h"

#include <algorithm>
#include <set>

#include "base/common/overloaded.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/expr/expr_text.h"
#include "engine/ddl/alter_view.h"
#include "engine/ddl/column_definition.h"
#include "engine/ddl/constraints.h"
#include "engine/ddl/ddl.h"
#include "engine/ddl/defaults.h"
#include "engine/ddl/parquet_tables.h"
#include "engine/ddl/streams.h"
#include "engine/ddl/table_properties.h"
#include "engine/ddl/table_rewrite.h"
#include "engine/ddl/ttl_change.h"
#include "engine/ddl/views.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/stored_expression_binder.h"
#include "sql/parser/parser.h"
#include "sql/parser/sql_names.h"
#include "storage/codec/row_key.h"
#include "storage/constraints/row_constraints.h"
#include "storage/kv/cursor.h"
#include "storage/scan/view_cursor.h"
#include "storage/tiers/own_family.h"

namespace bennu {
namespace {

bool hasRows(const CommandContext& context, SchemaChange& change, TableId id) {
  change.excludeWriters(*change.catalog().findTable(id));
  const ReadPoint point = context.transaction().latestPoint();
  const Table& table = *point.version->catalog.findTable(id);
  bool isFound = !table.hasRowStore() && point.version->store(table.layout).hasFiles();
  if (isFound || table.is<ExternalTable>()) return isFound;
  forEachRow(context.transaction().viewOfLatest(table, table.layout, point), context.cancellation,
             [&](std::string_view, std::string_view) {
               isFound = true;
               return false;
             });
  return isFound;
}

// Gives the existing rows a value in a new column whose default is an expression. Returns true if
// each needs its own, so that the table must be rewritten.
bool fillExistingRows(const CommandContext& context, Column& column,
                      const ast::ColumnDefinition& definition) {
  if (!column.hasDefaultExpression()) return false;
  if (column.identity || setDefault(context, column, *definition.defaultValue,
                                    definition.defaultText) == DefaultKind::PerRow)
    return true;
  column.defaultValue = context.evaluateNow(*definition.defaultValue, "A DEFAULT", column);
  return false;
}

void applyCompression(Session& session, TableId id) {
  Transaction& transaction = session.transaction();
  if (!transaction.hasSnapshot()) moveToOwnFamilies(transaction.resources(), id);
  const CatalogVersionPtr version = transaction.catalogManager().current();
  const Table* table = version->catalog.findTable(id);
  for (const RowLayout* layout : table ? table->layouts() : std::vector<const RowLayout*>()) {
    const KeySpace& keySpace = version->store(*layout).keySpace();
    if (!keySpace.isShared()) keySpace.family().setCompression(table->options.compression);
  }
}

void dropConstraint(const CommandContext& context, const ast::TableName& name,
                    const ast::DropConstraint& drop) {
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, name);
  if (removeConstraint(table, drop.name.text))
    return finishAltering(context, change, std::move(table), {}, drop.cascades);
  if (!table.hasRowId() && table.primaryKeyName() == drop.name.text)
    return dropPrimaryKey(context, change, std::move(table), drop);
  if (!drop.ifExists) failNoConstraint(table, drop.name);
}

// Every constraint was checked when it was added, so there is nothing more to validate.
void requireConstraint(const CommandContext& context, const ast::TableName& name,
                       const ast::Name& constraint) {
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  const Table table = context.tableToAlter(version->catalog, name);
  if (!hasConstraint(version->catalog, table, constraint.text)) failNoConstraint(table, constraint);
}

// In PostgreSQL, dropping a column of the primary key drops the key. Returns whether it has done
// so.
bool dropKeyWithColumn(const CommandContext& context, const ast::DropColumns& drop) {
  const Table table =
      context.tableToAlter(context.transaction().catalog().latest()->catalog, drop.target.name);
  const auto isInKey = [&](const ast::ColumnName& name) {
    return findColumn(table, name) && findColumn(table, name)->isKey();
  };
  if (!context.session.isPostgres() || !table.is<BaseTable>() ||
      std::ranges::none_of(drop.columns, isInKey))
    return false;
  CommandContext together = context;
  together.isImmediate = false;
  dropConstraint(together, drop.target.name,
                 {{table.primaryKeyName(), drop.target.name.name.position}, false, drop.cascades});
  execute(together, drop);
  return true;
}

void addToTable(const CommandContext& context, const ast::TableName& name,
                std::span<const ast::Constraint> constraints) {
  if (constraints.empty()) return;
  SchemaChange change = context.beginChange();
  const TableId table = beginAltering(context, change, name).id;
  const UntriedConstraints untried = addConstraints(context, change, table, constraints);
  context.apply(change);
  tryConstraints(context, table, untried);
}

void addToKey(Table& table, const Column& column, const ast::ColumnDefinition& definition) {
  const Position at = definition.column.name.position;
  if (definition.isRowTimestamp)
    failAt(at, ErrorCode::RowTimestampAdded,
           "A ROW_TIMESTAMP can be declared only when its table is created.");
  if (!column.isNullable || !column.defaultValue.isNull() || column.writtenDefault) {
    failAt(
        at, ErrorCode::AddedKeyNotNull,
        "A column that is added to the key is NULL in the rows that are there, so it cannot be NOT "
        "NULL or have a DEFAULT.");
  }
  extendKey(table, column, definition.isDescending, at);
}

// Adds columns, some of which are marked PRIMARY KEY, to a table that has no key.
void addWithFirstKey(const CommandContext& context, ast::AddColumns add) {
  ast::PrimaryKey key{.position = add.target.name.name.position};
  for (ast::ColumnDefinition& definition : add.columns) {
    if (!std::exchange(definition.isKey, false)) continue;
    key.name = definition.keyName;
    key.columns.push_back({definition.column, definition.isDescending,
                           std::exchange(definition.isRowTimestamp, false)});
  }
  ast::AlterTable alter{.table = add.target.name};
  alter.actions.emplace_back(std::move(add));
  alter.actions.emplace_back(std::move(key));
  execute(context, alter);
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
    storedExpression.text = renameColumnsIn(
        storedExpression.text, storedExpression.origin.dialect, [&](const ast::ColumnName& name) {
          const Column* column = findColumn(*named, name);
          return column ? formatColumn(table, table.column(column->id),
                                       storedExpression.origin.dialect)
                        : "";
        });
  };
  for (Column& column : table.columns) {
    if (column.storedExpression) renameIn(*column.storedExpression);
  }
  for (Index& index : table.indexes) {
    if (index.condition) renameIn(*index.condition);
  }
  for (CheckConstraint& check : table.checks) renameIn(check.violation);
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
    if (index.kind == IndexKind::Uncovered || index.hasPostings() || index.view) continue;
    if (add.cascadesToAllIndexes || isNamed) indexes.push_back(&index);
  }
  return indexes;
}

void requireNoneRead(const ast::Expression& expression, const std::set<std::string>& converted) {
  if (const auto* column = expression.as<ast::ColumnName>();
      column && converted.contains(column->name.text))
    failAt(column->name.position, ErrorCode::NotSupported,
           "USING cannot read {}, whose type an earlier action of the statement changes.",
           quoteIfNeeded(column->name.text));
  for (const ast::Expression& argument : expression.arguments) requireNoneRead(argument, converted);
}

// The actions run one after another, whereas each USING is meant to read the row as it was before
// all.
void requireIndependentConversions(const ast::AlterTable& alter) {
  std::set<std::string> converted;
  for (const ast::AlterTable::Action& action : alter.actions) {
    const auto* column = std::get_if<ast::AlterColumn>(&action);
    if (!column || column->action != ast::AlterColumn::Action::SetType) continue;
    if (column->expression) requireNoneRead(*column->expression, converted);
    converted.insert(column->column.name.text);
  }
}

}  // namespace

Table beginAltering(const CommandContext& context, SchemaChange& change, const ast::TableName& name,
                    bool mayBeStream) {
  Table table = context.tableToAlter(change.catalog(), name, mayBeStream);
  change.lockTable(table);
  return table;
}

void finishAltering(const CommandContext& context, SchemaChange& change, Table table,
                    std::span<const ast::Property> properties, bool cascades) {
  const TablePtr before = change.catalog().shareTable(table.id);
  applyTableProperties(context, properties, PropertyMoment::Alteration, table);
  finishProperties(context, change, before.get(), table);
  const TablePtr altered = change.define(std::move(table));
  syncStreamColumns(change, *altered);
  refreshViewsOn(context, change, *altered, {.cascades = cascades});
  if (altered->streamId != 0)
    refreshViewsOn(context, change, *change.catalog().findTable(altered->streamId),
                   {.cascades = cascades});
  requireValidViewIndexes(change.catalog(), *change.catalog().findTable(altered->id));
  if (cascades) dropBrokenForeignKeys(change, altered->id);
  context.apply(change);
  if (altered->needsWriteTimes() && !before->needsWriteTimes())
    retireWithoutWriteTimes(context, altered);
  if (altered->options.compression != before->options.compression)
    context.afterCommit([id = altered->id](Session& session) { applyCompression(session, id); });
}

void execute(const CommandContext& context, const ast::AlterTable& alter) {
  const CatalogVersionPtr version = context.transaction().catalog().latest();
  if (alter.ifExists &&
      !version->catalog.findTable(context.bindContext(version->catalog).qualify(alter.table)))
    return;
  requireIndependentConversions(alter);
  // Of several actions, none is committed before the last has run.
  CommandContext each = context;
  each.isImmediate &= alter.actions.size() == 1;
  for (const ast::AlterTable::Action& action : alter.actions) {
    std::visit(
        Overloaded{
            [&](const ast::Constraint& constraint) {
              addToTable(each, alter.table, {&constraint, 1});
            },
            [&](const ast::PrimaryKey& key) { addPrimaryKey(each, alter.table, key); },
            [&](const ast::DropConstraint& drop) { dropConstraint(each, alter.table, drop); },
            [&](const ast::AlterColumn& column) { alterColumn(each, alter.table, column); },
            [&](const ast::ValidateConstraint& validate) {
              requireConstraint(each, alter.table, validate.name);
            },
            [&](const auto& columns) { execute(each, columns); }},
        action);
  }
}

void execute(const CommandContext& context, const ast::AddColumns& add) {
  if (add.target.isView) return alterView(context, add);
  prepareForNewTtl(context, add.target.name, add.properties);
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, add.target.name);
  const auto isNewKey = [&](const ast::ColumnDefinition& definition) {
    return definition.isKey && !findNameConflict(table, definition.column);
  };
  if (table.is<BaseTable>() && table.hasRowId() && std::ranges::any_of(add.columns, isNewKey))
    return addWithFirstKey(context, add);
  const std::vector<Index*> cascaded = cascadedIndexes(table, add);
  std::vector<ast::ColumnDefinition> added;
  bool rewrites = false;
  for (const ast::ColumnDefinition& definition : add.columns) {
    if (add.ifNotExists && findNameConflict(table, definition.column)) continue;
    // Another family has a column of this name, so stored expressions must now qualify that column.
    if (std::ranges::count(table.columns, definition.column.name.text, &Column::name) > 0)
      renameInStoredExpressions(Table(table), table);
    Column& column = addColumn(context, table, added.emplace_back(definition), definition.isKey);
    if (!table.is<BaseTable>()) requirePlainColumn(table, definition);
    if (definition.isKey) {
      addToKey(table, column, definition);
      continue;
    }
    if (definition.identity)
      addIdentity(context, change, table, column, *definition.identity,
                  definition.column.name.position);
    if (fillExistingRows(context, column, definition)) {
      rewrites |= hasRows(context, change, table.id);
    } else if (isRequired(column) && hasRows(context, change, table.id)) {
      failAs(states::notNullViolation, definition.column.name.position,
             ErrorCode::ConstraintViolated,
             "{} has rows, in which the NOT NULL column {} would be NULL. Give it a DEFAULT.",
             table.name.toSql(), quoteIfNeeded(column.name));
    }
    for (Index* index : cascaded) index->layout.addValue(column.id);
  }
  const std::vector<ast::Constraint> constraints = constraintsOf(added);
  if (rewrites) {
    applyTableProperties(context, add.properties, PropertyMoment::Alteration, table);
    rewriteTable(context, change, std::move(table), {}, constraints.empty(),
                 add.target.name.name.position);
  } else {
    finishAltering(context, change, std::move(table), add.properties);
  }
  addToTable(context, add.target.name, constraints);
}

void execute(const CommandContext& context, const ast::DropColumns& drop) {
  if (drop.target.isView) return alterView(context, drop);
  if (dropKeyWithColumn(context, drop)) return;
  SchemaChange change = context.beginChange();
  Table table = beginAltering(context, change, drop.target.name);
  for (const ast::ColumnName& name : drop.columns) {
    if (drop.ifExists && !findColumn(table, name)) continue;
    Column column = resolveColumn(table, name);
    requireDroppable(table, column, name.name.position);
    if (table.ttl && table.ttl->liveCondition.reads(column.id)) {
      failAt(name.name.position, ErrorCode::ChangeNotAllowed, "The TTL of {} reads {}.",
             table.name.toSql(), quoteIfNeeded(column.name));
    }
    for (const PipelineDefinition& pipeline : table.pipelines) {
      if (std::ranges::count(pipeline.columns, column.id) > 0)
        failAt(name.name.position, ErrorCode::ChangeNotAllowed, "The pipeline {} writes {}.",
               quoteIfNeeded(pipeline.name), quoteIfNeeded(column.name));
    }
    if (column.id == table.rowTsColumn) table.rowTsColumn = 0;
    dropIdentity(change, column);
    std::erase_if(table.checks,
                  [&](const CheckConstraint& check) { return check.violation.reads(column.id); });
    std::erase_if(table.foreignKeys, [&](const ForeignKey& key) {
      return std::ranges::count(key.columns, column.id) > 0;
    });
    std::erase_if(table.indexes,
                  [&](const Index& index) { return keyOrConditionUses(table, index, column.id); });
    table.dropUnusedExpressionColumns();
    for (Index& index : table.indexes) std::erase(index.layout.values, column.id);
    std::erase(table.layout.values, column.id);
    std::erase_if(table.columns, [&](const Column& each) { return each.id == column.id; });
  }
  finishAltering(context, change, std::move(table), {}, drop.cascades);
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
  const BindContext binding = context.bindContext(change.catalog());
  const std::optional<Relation> found =
      findRelation(change.catalog(), {binding.tenant, binding.qualify(rename.table)});
  // In PostgreSQL, ALTER TABLE renames an index or a sequence too.
  if (binding.isPostgres() && (!found || found->index))
    return execute(context, ast::RenameObject{found.has_value(), rename.table, rename.newName.name,
                                              rename.ifExists});
  if (!found && rename.ifExists) return;
  const Table before = beginAltering(context, change, rename.table);
  const Position at = rename.newName.name.position;
  Table table = before;
  table.name = {rename.newName.schema.value_or(before.name.schema), rename.newName.name.text};
  if (table.name.schema != before.name.schema &&
      (table.temporary || table.name.schema == temporarySchema))
    failAt(at, ErrorCode::ChangeNotAllowed,
           "A table cannot move into or out of {}, the schema of temporary tables.",
           temporarySchema);
  requireFreeName(change.catalog(), table.ownedName(), at);
  (void)context.detailsOfNew(change.catalog(), table.name, at);
  // In PostgreSQL, the primary key keeps its name.
  if (binding.isPostgres() && !table.hasRowId()) table.keyName = before.primaryKeyName();
  // The table's indexes move to the new schema with it, so their names must be free there too.
  for (const Index* index : table.visibleIndexes()) {
    if (table.nameOf(*index) == before.nameOf(*index)) continue;
    if (table.nameOf(*index) == table.ownedName())
      failAt(at, ErrorCode::TableExists, "{} has an index of that name.", before.name.toSql());
    requireFreeName(change.catalog(), table.nameOf(*index), at);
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
