#include "sql/binder/write_binder.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "sql/binder/column_defaults.h"
#include "sql/binder/common_tables.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/name_resolution.h"
#include "sql/binder/on_conflict.h"
#include "sql/binder/on_duplicate.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/stored_row.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;
using ColumnList = std::vector<const Column*>;

TableScope scopeOfTarget(BindContext& context, const ast::TableReference& target, Privileges wanted,
                         std::span<const ast::DynamicColumn> dynamicColumns = {}) {
  const Relation relation = resolveRelation(context, target.name, wanted);
  const Position at = target.name.name.position;
  if (relation.index) {
    failAt(at, ErrorCode::ReadOnlyTable, "{} is an index, and changes only with {}.",
           relation.name.name.toSql(), relation.indexedName().toSql());
  }
  ResolvedTable resolved =
      isResolvable(relation) ? resolveTable(context, relation) : ResolvedTable();
  if (!resolved.isWritable) {
    failAt(
        at, ErrorCode::ReadOnlyTable, "{} is read-only.{}", relation.name.name.toSql(),
        relation.table->is<ViewDefinition>()
            ? " A view takes writes if it is SELECT * of a table, and its WHERE only fixes columns."
            : "");
  }
  addDynamicColumns(resolved, dynamicColumns);
  return {context, std::move(resolved), target.alias};
}

// A write that reads its rows needs the privilege SELECT too, because it could otherwise reveal
// them.
TableScope scopeOfChange(BindContext& context, const ast::TableReference& target, Privileges wanted,
                         bool readsRows) {
  TableScope scope =
      scopeOfTarget(context, target, readsRows ? wanted | privileges::select : wanted);
  if (scope.table().is<ParquetTable>()) {
    failAt(target.name.name.position, ErrorCode::ReadOnlyTable,
           "{} is stored as Parquet, and its rows cannot change. It takes INSERT, TRUNCATE and "
           "DROP PARTITION.",
           scope.table().name.toSql());
  }
  return scope;
}

ColumnList resolveDistinctColumns(const TableScope& scope, std::span<const ast::ColumnName> names) {
  ColumnList columns;
  for (const ast::ColumnName& name : names) {
    const Column* column = &scope.resolve(name);
    if (std::ranges::count(columns, column) > 0) {
      failAt(name.name.position, ErrorCode::DuplicateColumn, "Column {} is named twice.",
             quoteIfNeeded(column->name));
    }
    columns.push_back(column);
  }
  return columns;
}

// The bound PARTITION clause of an INSERT.
struct PartitionClause {
  ColumnList named;
  ColumnList fromRows;  // The columns without a constant, whose values come last in each row.
  ColumnValues fixed;
};

PartitionClause bindPartition(BindContext& context, const TableScope& scope,
                              std::span<const ast::PartitionValue> values) {
  std::vector<ast::ColumnName> names;
  for (const ast::PartitionValue& each : values) names.push_back({.name = each.column});
  PartitionClause clause{resolveDistinctColumns(scope, names)};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Column& column = *clause.named[i];
    const Position at = values[i].column.position;
    if (!scope.table().isPartitionColumn(column.id)) {
      failAt(at, ErrorCode::BadKeyColumn, "{} is not a column that {} is PARTITIONED BY.",
             quoteIfNeeded(column.name), scope.table().name.toSql());
    }
    if (!values[i].value) {
      clause.fromRows.push_back(&column);
      continue;
    }
    const ExprPtr value =
        bindRowless(context, *values[i].value, ErrorCode::ValueNotConstant, "PARTITION");
    clause.fixed[column.id] = Typing(context, at).assign(value, column);
  }
  return clause;
}

// Returns the column for each value of a row. Without a column list, the values fill the table's
// columns from the left, and may stop early unless the table is stored as Parquet.
ColumnList columnsToFill(const TableScope& scope, std::span<const ast::ColumnName> names,
                         const PartitionClause& partition, std::size_t valueCount, Position at) {
  ColumnList columns =
      names.empty() ? scope.table().visibleColumns() : resolveDistinctColumns(scope, names);
  const std::size_t repeated = std::erase_if(
      columns, [&](const Column* each) { return std::ranges::count(partition.named, each) > 0; });
  if (repeated > 0 && !names.empty())
    failAt(at, ErrorCode::DuplicateColumn, "A column is named both in the list and in PARTITION.");
  columns.insert(columns.end(), partition.fromRows.begin(), partition.fromRows.end());
  const bool mayStopEarly = names.empty() && !scope.table().is<ParquetTable>();
  if (mayStopEarly ? valueCount > columns.size() : valueCount != columns.size()) {
    failAt(at, ErrorCode::ValueCountMismatch, "There are {} values for {} columns of {}.",
           valueCount, columns.size(), scope.table().name.toSql());
  }
  columns.resize(valueCount);
  return columns;
}

// Allocates a slot for each stored value, and records the slots in `target`. `values` must have
// either every key column or none.
std::vector<Computed> assignSlots(BindContext& context, WriteTarget& target,
                                  const ColumnValues& values) {
  std::vector<Computed> outputs;
  std::map<ColumnId, SlotId> slots;
  for (const auto& [column, value] : values) {
    outputs.push_back({slots[column] = context.newSlot(), value});
    if (!target.table->column(column).isKey()) target.values.push_back({slots[column], column});
  }
  for (const KeyPart& part : target.table->layout.key) {
    if (slots.contains(part.column)) target.newKey.push_back(slots.at(part.column));
  }
  return outputs;
}

WriteTarget targetOf(BindContext& context, WriteVerb verb, const TableScope& table,
                     std::span<const ast::SelectItem> returned) {
  WriteTarget target{.verb = verb, .table = table.resolved().stored};
  if (returned.empty()) return target;
  Returning& returning = target.returning.emplace();
  const Scope scope(table);
  for (SelectedItem& item : ExpressionBinder(context, scope, {"RETURNING"}).bindItems(returned)) {
    returning.expressions.push_back(table.overStoredColumns(asResult(context, item.expression)));
    item.column.type = returning.expressions.back()->type;
    returning.columns.push_back(std::move(item.column));
  }
  for (const ColumnId column : storedColumnsOf(returning.expressions))
    returning.inputs.push_back({SlotId{column}, column});
  return target;
}

using Overriding = ast::Insert::Overriding;

// Returns whether a value that an INSERT gives a column is used, and throws if it is not allowed.
bool usesGivenValue(const Column& column, Overriding overriding, Position at) {
  if (overriding == Overriding::Nothing) requireAssignable(column, at);
  return overriding != Overriding::User || !column.identity;
}

// Completes the values of a new row with the defaults, and returns them as they are stored.
ColumnValues completeRow(BindContext& context, const TableScope& scope, WriteTarget& target,
                         ColumnValues given, SequenceCalls& sequenceCalls, Position at) {
  // A generated key is meant to be new, so it must not silently overwrite a row that has it
  // already.
  const auto isGenerated = [&](const KeyPart& part) {
    return target.table->column(part.column).identity && !given.contains(part.column);
  };
  if (!target.onDuplicate && std::ranges::any_of(target.table->layout.key, isGenerated))
    target.verb = WriteVerb::Insert;
  target.defaulted = addDefaults(context, scope.resolved(), given, sequenceCalls);
  if (target.verb != WriteVerb::Upsert) target.defaulted.clear();
  return storedRowOf(context, scope.resolved(), std::move(given), at);
}

BoundWrite bindValues(BindContext& context, const TableScope& scope, WriteTarget target,
                      const ast::Insert& insert) {
  const ast::ValuesRow& firstRow = insert.rows.front();
  const PartitionClause partition = bindPartition(context, scope, insert.partition);
  const ColumnList columns =
      columnsToFill(scope, insert.columns, partition, firstRow.values.size(), firstRow.position);

  logical::Values values;
  values.rows.reserve(insert.rows.size());
  for (const ast::ValuesRow& row : insert.rows) {
    if (row.values.size() != columns.size()) {
      failAt(row.position, ErrorCode::ValueCountMismatch,
             "This row has {} values, and the first has {}.", row.values.size(), columns.size());
    }
    SequenceCalls sequenceCalls(/*isForOneRow=*/true);
    ColumnValues given = partition.fixed;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Column& column = *columns[i];
      const ast::Expression& value = row.values[i];
      if (!asksForDefault(value, scope.table()) &&
          usesGivenValue(column, insert.overriding, value.position)) {
        given[column.id] = Typing(context, value.position)
                               .assign(bindRowless(context, value, ErrorCode::ValueNotConstant,
                                                   "VALUES", &sequenceCalls),
                                       column);
      } else if (!column.identity || !column.isKey()) {
        given[column.id] = bindDefault(context, column, &sequenceCalls);
      }
    }
    const ColumnValues stored =
        completeRow(context, scope, target, std::move(given), sequenceCalls, row.position);
    sequenceCalls.bindToParameters(context);
    std::vector<ExprPtr>& cells = values.rows.emplace_back();
    for (const auto& [column, value] : stored) cells.push_back(value);
    if (&row != &firstRow) continue;
    const std::vector<Computed> outputs = assignSlots(context, target, stored);
    for (const auto& [column, value] : stored)
      values.slots.push_back(
          {outputs[values.slots.size()].slot, target.table->column(column).type});
  }
  return {makeNode(std::move(values)), std::move(target)};
}

// Binds a write of one new row for each of `rows`, whose slots `given` reads.
BoundWrite bindNewRows(BindContext& context, const TableScope& scope, WriteTarget target,
                       logical::NodePtr rows, ColumnValues given, Position at) {
  SequenceCalls sequenceCalls;
  std::vector<Computed> outputs = assignSlots(
      context, target, completeRow(context, scope, target, std::move(given), sequenceCalls, at));
  return {makeNode(logical::Project{sequenceCalls.over(std::move(rows)), std::move(outputs)}),
          std::move(target)};
}

BoundWrite bindQueryRows(BindContext& context, const TableScope& scope, WriteTarget target,
                         BoundQuery query, std::span<const ast::ColumnName> names,
                         const PartitionClause& partition, Overriding overriding, Position at) {
  const ColumnList columns = columnsToFill(scope, names, partition, query.columns.size(), at);
  ColumnValues given = partition.fixed;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!usesGivenValue(*columns[i], overriding, at)) continue;
    // A constant is passed on as a constant, because only constant text can be parsed as a date.
    const ExprPtr value =
        query.fixedValues[i]
            ? query.fixedValues[i]
            : logical::readOf({query.slots[i], query.columns[i].type}, query.columns[i].label);
    given[columns[i]->id] = Typing(context, at).assign(value, *columns[i]);
  }
  return bindNewRows(context, scope, std::move(target), std::move(query.root), std::move(given),
                     at);
}

bool readsChosenRows(const ast::Query& rows) {
  return rows.where || rows.from || !rows.orderBy.empty();
}

bool choosesRowsAlone(const ast::Query& rows) {
  return !rows.from && !rows.limit && !(rows.where && rows.where->holdsSubquery());
}

// Returns the outputs that carry the key of each selected row, and records their slots in `target`.
std::vector<Computed> keyOfChosenRows(const TableScope& scope, WriteTarget& target) {
  std::vector<Computed> outputs;
  for (const KeyPart& part : target.table->layout.key) {
    ExprPtr column = scope.read(target.table->column(part.column));
    target.oldKey.push_back(column->as<expr::Column>()->slot);
    outputs.push_back({target.oldKey.back(), std::move(column)});
  }
  return outputs;
}

}  // namespace

BoundWrite bindWrite(BindContext& context, const ast::Insert& insert) {
  const bool readsRows =
      insert.onDuplicate || (insert.onConflict && !insert.onConflict->assignments.empty());
  const Privileges wanted =
      privileges::insert |
      (insert.isUpsert || context.insertsAsUpsert || readsRows ? privileges::update : 0) |
      (readsRows || !insert.returning.empty() ? privileges::select : 0);
  const TableScope scope =
      scopeOfTarget(context, {insert.table, insert.alias}, wanted, insert.dynamicColumns);
  if (context.insertsAsUpsert && !insert.isUpsert && scope.table().hasRowId())
    failAt(
        insert.table.name.position, ErrorCode::NoConflictTarget,
        "{} has no primary key, so with bennu.insert_as_upsert a retry would add its rows twice.",
        scope.table().name.toSql());
  // A new row id never matches an existing row, so on a table with row ids an upsert is an insert.
  const bool isUpsert =
      (insert.isUpsert || insert.onDuplicate || (context.insertsAsUpsert && !insert.onConflict)) &&
      !scope.table().hasRowId();
  WriteTarget target =
      targetOf(context, isUpsert ? WriteVerb::Upsert : WriteVerb::Insert, scope, insert.returning);
  if (insert.onDuplicate) target.onDuplicate = bindOnDuplicate(context, scope, *insert.onDuplicate);
  if (insert.onConflict) target.onConflict = bindOnConflict(context, scope, *insert.onConflict);
  if (!insert.query) return bindValues(context, scope, std::move(target), insert);
  return bindQueryRows(context, scope, std::move(target),
                       bindOutermostQuery(context, *insert.query), insert.columns,
                       bindPartition(context, scope, insert.partition), insert.overriding,
                       insert.table.name.position);
}

BoundWrite bindInsertSelect(BindContext& context, const TablePtr& table, BoundQuery query,
                            std::span<const ast::ColumnName> columns) {
  return bindQueryRows(context, TableScope(context, resolveTable(context, table)),
                       {WriteVerb::Insert, table}, std::move(query), columns, {},
                       Overriding::System, {});
}

Table tableToLoad(BindContext& context, const ast::TableName& name) {
  return scopeOfTarget(context, {name}, privileges::insert).table();
}

BoundWrite bindLoad(BindContext& context, const ast::TableName& name,
                    std::span<const Column> columns) {
  const bool inserts = context.isPostgres() && !context.insertsAsUpsert;
  const TableScope scope = scopeOfTarget(
      context, {name}, inserts ? privileges::insert : privileges::insert | privileges::update);
  logical::SuppliedRows supplied;
  ColumnValues given;
  for (const Column& column : columns) {
    const auto current = std::ranges::find(scope.table().columns, column.id, &Column::id);
    if (current == scope.table().columns.end() || current->type != column.type)
      fail(ErrorCode::TableChanged, "{} was altered as the load began.",
           scope.table().name.toSql());
    given[column.id] =
        logical::readOf(supplied.slots.emplace_back(context.newSlot(), column.type), column.name);
  }
  WriteTarget target{inserts || scope.table().hasRowId() ? WriteVerb::Insert : WriteVerb::Upsert,
                     scope.resolved().stored};
  return bindNewRows(context, scope, std::move(target), makeNode(std::move(supplied)),
                     std::move(given), name.name.position);
}

bool convertsByCast(const DataType& from, const DataType& to) {
  return (to.isText() && !from.isText()) ||
         (to.isIntegral() && from.isNumber() && !from.isIntegral());
}

BoundWrite bindRewrite(BindContext& context, const TablePtr& from, const TablePtr& to,
                       const std::map<ColumnId, const ast::Expression*>& conversions) {
  const TableScope scope(context, resolveTable(context, from));
  const Scope names(scope);
  SequenceCalls sequenceCalls;
  ColumnValues values;
  if (to->hasDynamicColumns())
    values[dynamicValuesColumn] = scope.read(from->column(dynamicValuesColumn));
  for (const Column& column : to->columns) {
    if (column.storedExpression) continue;
    const auto old = std::ranges::find(from->columns, column.id, &Column::id);
    if (old == from->columns.end()) {
      const bool isRowId = column.isKey() && to->isRowId(column);
      if (!isRowId) values[column.id] = bindDefault(context, column, &sequenceCalls);
      continue;
    }
    const ast::Expression* written =
        conversions.contains(column.id) ? conversions.at(column.id) : nullptr;
    const Typing typing(context, written ? written->position : Position());
    ExprPtr value = written ? ExpressionBinder(context, names, {.name = "USING"}).bind(*written)
                            : scope.read(*old);
    if (convertsByCast(value->type, column.type))
      value = typing.cast(value, column.type.isText() ? TypeId::Varchar : column.type);
    values[column.id] = typing.assign(value, column);
  }
  WriteTarget target{.verb = WriteVerb::Insert, .table = to, .writeTime = context.newSlot()};
  std::vector<Computed> outputs = assignSlots(context, target, values);
  outputs.push_back({*target.writeTime, scope.read(from->column(writeTimeColumn))});
  return {makeNode(logical::Project{sequenceCalls.over(scope.rows(context, {.noIndex = true})),
                                    std::move(outputs)}),
          std::move(target)};
}

BoundWrite bindWrite(BindContext& context, const ast::Update& update) {
  const auto readsColumn = [&](const ast::Assignment& each) {
    return findColumnName(each.value, context.dialect) || each.value.holdsSubquery();
  };
  const TableScope scope =
      scopeOfChange(context, update.table, privileges::update,
                    readsChosenRows(update.rows) || !update.returning.empty() ||
                        std::ranges::any_of(update.assignments, readsColumn));
  std::deque<CommonTableName> commonTables;
  WriteTarget target = targetOf(context, WriteVerb::Update, scope, update.returning);
  std::vector<Computed> outputs = keyOfChosenRows(scope, target);

  std::vector<ast::ColumnName> assigned;
  for (const ast::Assignment& assignment : update.assignments)
    assigned.push_back(assignment.column);
  const ColumnList columns = resolveDistinctColumns(scope, assigned);

  const auto [chosen, names] = bindTargetRows(context, scope, update.rows,
                                              defineCommonTables(update.rows, {}, commonTables));
  target.choosesRowsAlone = choosesRowsAlone(update.rows);
  std::vector<SubqueryJoin> subqueryJoins;
  SequenceCalls sequenceCalls;
  const ExpressionBinder binder(
      context, names,
      {.name = "SET", .subqueryJoins = &subqueryJoins, .sequenceCalls = &sequenceCalls});
  ColumnValues given;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ast::Expression& value = update.assignments[i].value;
    const bool isDefault = asksForDefault(value, scope.table());
    if (!isDefault) requireAssignable(*columns[i], value.position);
    given[columns[i]->id] =
        isDefault ? bindDefault(context, *columns[i], &sequenceCalls)
                  : Typing(context, value.position).assign(binder.bind(value), *columns[i]);
  }
  const ColumnValues stored =
      storedUpdateOf(context, scope, std::move(given), update.table.name.name.position);
  std::ranges::move(assignSlots(context, target, stored), std::back_inserter(outputs));
  return {makeNode(logical::Project{sequenceCalls.over(joinSubqueries(chosen, subqueryJoins)),
                                    std::move(outputs)}),
          std::move(target)};
}

BoundWrite bindWrite(BindContext& context, const ast::Delete& remove) {
  const TableScope scope = scopeOfChange(context, remove.table, privileges::remove,
                                         readsChosenRows(remove.rows) || !remove.returning.empty());
  std::deque<CommonTableName> commonTables;
  WriteTarget target = targetOf(context, WriteVerb::Delete, scope, remove.returning);
  std::vector<Computed> key = keyOfChosenRows(scope, target);
  target.choosesRowsAlone = choosesRowsAlone(remove.rows);
  return {
      makeNode(logical::Project{bindTargetRows(context, scope, remove.rows,
                                               defineCommonTables(remove.rows, {}, commonTables))
                                    .rows,
                                std::move(key)}),
      std::move(target)};
}

}  // namespace bennu
