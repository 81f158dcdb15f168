#include "sql/binder/stored_row.h"

#include <utility>
#include <vector>

#include "base/expr/expr_text.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/typing.h"

namespace bennu {
namespace {

void guardFixedColumns(const Typing& typing, const ShownTable& shown, ColumnValues& values) {
  for (const auto& [id, constant] : shown.fixed) {
    const auto given = values.find(id);
    if (given == values.end() || given->second == constant) continue;
    const bool isNull = constant->as<expr::Constant>()->value.isNull();
    given->second = typing.guarded(
        constant,
        isNull ? Typing::isNull(given->second)
               : typing.compare(Comparison::Equal, given->second, constant),
        ErrorCode::ContradictsView,
        fmt::format("In the view {}, {} can only be {}.", shown.seen.name.toSql(),
                    quoteIfNeeded(shown.seen.column(id).name), describeExpr(*constant)));
  }
}

ColumnValues lodged(const Typing& typing, const ShownTable& shown, const ColumnValues& values) {
  ColumnValues stored;
  std::vector<std::pair<const Column*, ExprPtr>> extras;
  for (auto [id, value] : values) {
    const Column& column = shown.seen.column(id);
    if (column.lodging && !column.isNullable) {
      value = typing.guarded(value, makeNot(Typing::isNull(value)), ErrorCode::ConstraintViolated,
                             fmt::format("Column {} of {} needs a value: it cannot be NULL.",
                                         quoteIfNeeded(column.name), shown.seen.name.toSql()));
    }
    if (column.lodging && column.lodging->host == extrasColumn) {
      extras.emplace_back(&column, std::move(value));
    } else {
      stored[column.lodging ? column.lodging->host : id] = std::move(value);
    }
  }
  if (!extras.empty()) stored[extrasColumn] = packExtras(std::move(extras));
  return stored;
}

}  // namespace

ExprPtr currentTimeFor(BindContext& context, const Column& column) {
  return Typing(context, {}).cast(makeExpr(expr::StatementTime(), TypeId::Date), column.type);
}

ColumnValues storedRowOf(BindContext& context, const ShownTable& shown, ColumnValues values,
                         Position at) {
  const Table& table = shown.seen;
  values.insert(shown.fixed.begin(), shown.fixed.end());
  for (const KeyPart& part : table.layout.key) {
    const Column& column = table.column(part.column);
    if (values.contains(column.id) || table.isRowId(column)) continue;
    values[column.id] = column.id == table.rowTimestampColumn
                            ? currentTimeFor(context, column)
                            : makeConstant(column.defaultValue, column.type);
  }
  if (const ColumnId rowTs = table.rowTsColumn)
    values.try_emplace(rowTs, makeConstant({}, table.column(rowTs).type));
  return storedChangeOf(context, shown, std::move(values), at);
}

ColumnValues storedChangeOf(BindContext& context, const ShownTable& shown, ColumnValues values,
                            Position at) {
  const Typing typing(context, at);
  guardFixedColumns(typing, shown, values);
  if (const auto version = values.find(shown.seen.rowTsColumn); version != values.end()) {
    version->second = typing.coalesce(
        {version->second, currentTimeFor(context, shown.seen.column(version->first))});
  }
  return lodged(typing, shown, values);
}

}  // namespace bennu
