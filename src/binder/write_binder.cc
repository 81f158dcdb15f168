#include "binder/write_binder.h"

#include <algorithm>
#include <map>
#include <utility>

#include "binder/attachments.h"
#include "binder/expression_binder.h"
#include "binder/query_binder.h"

namespace bennu {
namespace {

using logical::makeNode;
using Columns = std::vector<const Column*>;

Columns resolveDistinctColumns(const Table& table, std::span<const ast::ColumnName> names,
                               const std::optional<std::string>& alias = {}) {
  Columns columns;
  for (const ast::ColumnName& name : names) {
    const Column* column = &resolveColumn(table, name, alias);
    if (std::ranges::count(columns, column) > 0) {
      failAt(name.name.position, ErrorCode::DuplicateColumn, "Column {} is named twice.",
             quoteIfNeeded(column->name));
    }
    columns.push_back(column);
  }
  return columns;
}

// With no list of columns, values fill the table from the left, and may stop early.
Columns columnsToFill(const Table& table, std::span<const ast::ColumnName> names,
                      std::size_t valueCount, Position at) {
  Columns columns = names.empty() ? table.visibleColumns() : resolveDistinctColumns(table, names);
  if (names.empty() ? valueCount > columns.size() : valueCount != columns.size()) {
    failAt(at, ErrorCode::ValueCountMismatch, "There are {} values for {} columns of {}.",
           valueCount, columns.size(), table.name.toSql());
  }
  columns.resize(valueCount);
  return columns;
}

// The key columns that are not among `columns`, but for a row id.
Columns missingKeyColumns(const Table& table, const Columns& columns) {
  Columns missing;
  for (const KeyPart& part : table.layout.key) {
    const Column* column = &table.column(part.column);
    if (!column->isHidden && std::ranges::count(columns, column) == 0) missing.push_back(column);
  }
  return missing;
}

ExprPtr defaultOf(const Column& column) { return makeConstant(column.defaultValue, column.type); }

// `slots` has every key column, or none.
void assignSlots(WriteTarget& target, const std::map<ColumnId, SlotId>& slots) {
  for (const KeyPart& part : target.table->layout.key) {
    if (slots.contains(part.column)) target.newKey.push_back(slots.at(part.column));
  }
  for (const auto& [column, slot] : slots) {
    if (!target.table->column(column).isKey()) target.values.push_back({slot, column});
  }
}

std::optional<Returning> bindReturning(BindContext& context, const TablePtr& table,
                                       const std::optional<std::string>& alias,
                                       std::span<const ast::SelectItem> items) {
  if (items.empty()) return std::nullopt;
  const TableScope columns(context, table, alias);
  const Scope scope(columns);
  Returning returning{.inputs = columns.slots()};
  for (SelectedItem& item : ExpressionBinder(context, scope, {"RETURNING"}).bindItems(items)) {
    returning.expressions.push_back(std::move(item.expression));
    returning.columns.push_back(std::move(item.column));
  }
  return returning;
}

BoundWrite bindValues(BindContext& context, WriteTarget target, const ast::Insert& insert) {
  const Table& table = *target.table;
  const ast::ValuesRow& firstRow = insert.rows.front();
  Columns columns = columnsToFill(table, insert.columns, firstRow.values.size(), firstRow.position);
  const Columns missing = missingKeyColumns(table, columns);

  logical::Values values;
  values.rows.reserve(insert.rows.size());
  for (const ast::ValuesRow& row : insert.rows) {
    if (row.values.size() != columns.size()) {
      failAt(row.position, ErrorCode::ValueCountMismatch,
             "This row has {} values, and the first has {}.", row.values.size(), columns.size());
    }
    std::vector<ExprPtr>& cells = values.rows.emplace_back();
    for (const ast::Expression& value : row.values) {
      const ExprPtr bound = bindRowless(context, value, ErrorCode::ValueNotConstant, "VALUES");
      cells.push_back(Typing(context, value.position).assign(bound, *columns[cells.size()]));
    }
    for (const Column* column : missing) cells.push_back(defaultOf(*column));
  }

  columns.insert(columns.end(), missing.begin(), missing.end());
  std::map<ColumnId, SlotId> slots;
  for (const Column* column : columns) {
    values.slots.push_back({slots[column->id] = context.newSlot(), column->type});
  }
  assignSlots(target, slots);
  return {makeNode(std::move(values)), std::move(target)};
}

BoundWrite bindQueryRows(BindContext& context, WriteTarget target, BoundQuery query,
                         std::span<const ast::ColumnName> names, Position at) {
  const Columns columns = columnsToFill(*target.table, names, query.columns.size(), at);
  std::vector<Computed> outputs;
  std::map<ColumnId, SlotId> slots;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    // A constant is passed on as one, as a text literal or bind may be read as a date.
    const ExprPtr value =
        query.fixedValues[i]
            ? query.fixedValues[i]
            : makeExpr(expr::Column{query.slots[i], query.columns[i].label}, query.columns[i].type);
    outputs.push_back({slots[columns[i]->id] = context.newSlot(),
                       Typing(context, at).assign(value, *columns[i])});
  }
  for (const Column* column : missingKeyColumns(*target.table, columns)) {
    outputs.push_back({slots[column->id] = context.newSlot(), defaultOf(*column)});
  }
  assignSlots(target, slots);
  return {makeNode(logical::Project{std::move(query.root), std::move(outputs)}), std::move(target)};
}

// Passes the key of each chosen row on to `target`.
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
  const TablePtr table = resolveUserTable(context, insert.table);
  // A new row id is a key that no row has, so there an upsert is an insert.
  WriteTarget target{
      .verb = insert.isUpsert && !table->hasRowId() ? WriteVerb::Upsert : WriteVerb::Insert,
      .table = table,
      .returning = bindReturning(context, table, {}, insert.returning)};
  if (!insert.query) return bindValues(context, std::move(target), insert);
  return bindQueryRows(context, std::move(target), bindQuery(context, *insert.query),
                       insert.columns, insert.table.name.position);
}

BoundWrite bindFill(BindContext& context, const TablePtr& table, BoundQuery query) {
  return bindQueryRows(context, {WriteVerb::Insert, table}, std::move(query), {}, {});
}

BoundWrite bindWrite(BindContext& context, const ast::Update& update) {
  const ast::TableReference& from = update.table;
  const TableScope scope(context, resolveUserTable(context, from.name), from.alias);
  const Table& table = *scope.table();
  WriteTarget target{
      .verb = WriteVerb::Update,
      .table = scope.table(),
      .returning = bindReturning(context, scope.table(), from.alias, update.returning)};
  std::vector<Computed> outputs = keyOfChosenRows(scope, target);

  std::vector<ast::ColumnName> assigned;
  for (const ast::Assignment& assignment : update.assignments)
    assigned.push_back(assignment.column);
  const Columns columns = resolveDistinctColumns(table, assigned, from.alias);

  const Scope names(scope);
  std::vector<Attachment> attachments;
  std::map<ColumnId, SlotId> slots;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const ast::Expression& value = update.assignments[i].value;
    const ExprPtr bound =
        ExpressionBinder(context, names, {.name = "SET", .attachments = &attachments}).bind(value);
    outputs.push_back({slots[columns[i]->id] = context.newSlot(),
                       Typing(context, value.position).assign(bound, *columns[i])});
  }
  if (std::ranges::any_of(columns, &Column::isKey)) {
    for (std::size_t i = 0; i < table.layout.key.size(); ++i) {
      slots.emplace(table.layout.key[i].column, target.oldKey[i]);
    }
  }
  assignSlots(target, slots);
  const logical::NodePtr rows = attach(bindTargetRows(context, scope, update.rows), attachments);
  return {makeNode(logical::Project{rows, std::move(outputs)}), std::move(target)};
}

BoundWrite bindWrite(BindContext& context, const ast::Delete& remove) {
  const ast::TableReference& from = remove.table;
  const TableScope scope(context, resolveUserTable(context, from.name), from.alias);
  WriteTarget target{
      .verb = WriteVerb::Delete,
      .table = scope.table(),
      .returning = bindReturning(context, scope.table(), from.alias, remove.returning)};
  std::vector<Computed> key = keyOfChosenRows(scope, target);
  return {makeNode(logical::Project{bindTargetRows(context, scope, remove.rows), std::move(key)}),
          std::move(target)};
}

}  // namespace bennu
