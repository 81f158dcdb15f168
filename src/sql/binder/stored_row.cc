#include "sql/binder/stored_row.h"

#include <utility>
#include <vector>

#include "base/expr/expr_text.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/typing.h"

namespace bennu {
namespace {

// Makes a value fail with ContradictsView if it differs from the constant that its column must
// have.
void guardFixedColumns(const Typing& typing, const ResolvedTable& resolved, ColumnValues& values) {
  for (const auto& [id, constant] : resolved.fixed) {
    const auto given = values.find(id);
    if (given == values.end() || given->second == constant) continue;
    const bool isNull = constant->as<expr::Constant>()->value.isNull();
    given->second = typing.guarded(
        constant,
        isNull ? Typing::isNull(given->second)
               : typing.compare(Comparison::Equal, given->second, constant),
        ErrorCode::ContradictsView,
        fmt::format("In the view {}, {} can only be {}.", resolved.visible.name.toSql(),
                    quoteIfNeeded(resolved.visible.column(id).name), describeExpr(*constant)));
  }
}

// Maps the values of visible columns to stored columns. Dynamic columns go to their host columns.
ColumnValues toStoredColumns(const Typing& typing, const ResolvedTable& resolved,
                             const ColumnValues& values) {
  ColumnValues stored;
  std::vector<std::pair<const Column*, ExprPtr>> dynamicValues;
  for (auto [id, value] : values) {
    const Column& column = resolved.visible.column(id);
    if (column.dynamic && !column.isNullable) {
      value =
          typing.guarded(value, makeNot(Typing::isNull(value)), ErrorCode::ConstraintViolated,
                         fmt::format("Column {} of {} needs a value: it cannot be NULL.",
                                     quoteIfNeeded(column.name), resolved.visible.name.toSql()));
    }
    if (column.dynamic && column.dynamic->host == dynamicValuesColumn) {
      dynamicValues.emplace_back(&column, std::move(value));
    } else {
      stored[column.dynamic ? column.dynamic->host : id] = std::move(value);
    }
  }
  if (!dynamicValues.empty())
    stored[dynamicValuesColumn] = packDynamicValues(std::move(dynamicValues));
  return stored;
}

}  // namespace

ExprPtr currentTimeFor(BindContext& context, const Column& column) {
  return Typing(context, {}).cast(makeExpr(expr::StatementTime(), TypeId::Date), column.type);
}

ColumnValues storedRowOf(BindContext& context, const ResolvedTable& resolved, ColumnValues values,
                         Position at) {
  const Table& table = resolved.visible;
  values.insert(resolved.fixed.begin(), resolved.fixed.end());
  for (const KeyPart& part : table.layout.key) {
    const Column& column = table.column(part.column);
    if (values.contains(column.id) || table.isRowId(column)) continue;
    values[column.id] = column.id == table.rowTimestampColumn
                            ? currentTimeFor(context, column)
                            : makeConstant(column.defaultValue, column.type);
  }
  if (const ColumnId rowTs = table.rowTsColumn)
    values.try_emplace(rowTs, makeConstant({}, table.column(rowTs).type));
  return storedChangeOf(context, resolved, std::move(values), at);
}

ColumnValues storedChangeOf(BindContext& context, const ResolvedTable& resolved,
                            ColumnValues values, Position at) {
  const Typing typing(context, at);
  guardFixedColumns(typing, resolved, values);
  if (const auto version = values.find(resolved.visible.rowTsColumn); version != values.end()) {
    version->second = typing.coalesce(
        {version->second, currentTimeFor(context, resolved.visible.column(version->first))});
  }
  return toStoredColumns(typing, resolved, values);
}

ColumnValues storedUpdateOf(BindContext& context, const TableScope& table, ColumnValues values,
                            Position at) {
  // The new version of a row is never older than the version that it replaces.
  const ColumnId rowTs = table.table().rowTsColumn;
  if (rowTs != 0 && !values.contains(rowTs) && !table.resolved().fixed.contains(rowTs)) {
    const Column& column = table.table().column(rowTs);
    values[rowTs] =
        Typing(context, {}).call("GREATEST", {table.read(column), currentTimeFor(context, column)});
  }
  ColumnValues stored = storedChangeOf(context, table.resolved(), std::move(values), at);
  const Table& target = *table.resolved().stored;
  if (std::ranges::any_of(target.layout.key,
                          [&](const KeyPart& part) { return stored.contains(part.column); })) {
    for (const KeyPart& part : target.layout.key)
      stored.emplace(part.column, table.read(target.column(part.column)));
  }
  return stored;
}

}  // namespace bennu
