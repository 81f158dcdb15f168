#include "sql/binder/on_duplicate.h"

#include <utility>
#include <vector>

#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/stored_row.h"

namespace bennu {
namespace {

// Returns a condition that is TRUE where `value`, a CASE, falls through to its ELSE and the ELSE
// equals the stored value.
ExprPtr leavesAsStored(const Typing& typing, const Expr& value, const ExprPtr& stored) {
  std::vector<ExprPtr> arms = value.arguments;
  for (std::size_t i = 1; i < arms.size(); i += 2) arms[i] = makeBoolean(false);
  ExprPtr& otherwise = arms.back();
  otherwise = stored->type.id == TypeId::Json ? makeBoolean(isSameExpr(*otherwise, *stored))
                                              : typing.isNotDistinct(otherwise, stored);
  return typing.choose(std::move(arms));
}

void requireAllowed(const BindContext& context, const Table& table, Position at) {
  if (context.asOf)
    failAt(at, ErrorCode::OnDuplicateWithScn, "ON DUPLICATE KEY cannot be used with CurrentSCN.");
  if (table.options.isImmutable) {
    failAt(at, ErrorCode::OnDuplicateImmutable,
           "{} has immutable rows, and takes no ON DUPLICATE KEY.", table.name.toSql());
  }
  if (table.hasRowId())
    failAt(at, ErrorCode::NotSupported, "{} has no key to be a duplicate.", table.name.toSql());
}

}  // namespace

OnDuplicate bindOnDuplicate(BindContext& context, const TableScope& table,
                            const ast::OnDuplicate& clause) {
  requireAllowed(context, table.table(), clause.position);
  const Scope names(table);
  const ExpressionBinder binder(
      context, names,
      {.name = "ON DUPLICATE KEY", .aggregateError = ErrorCode::OnDuplicateAggregate});

  ColumnValues given;
  std::vector<ExprPtr> skipTerms;
  for (const auto& [name, written] : clause.assignments) {
    const Column& column = table.resolve(name);
    if (column.isKey()) {
      failAt(name.name.position, ErrorCode::OnDuplicateSetsKey,
             "ON DUPLICATE KEY cannot set the key column {}.", quoteIfNeeded(column.name));
    }
    if (given.contains(column.id)) {
      failAt(name.name.position, ErrorCode::OnDuplicateRepeats, "ON DUPLICATE KEY sets {} twice.",
             quoteIfNeeded(column.name));
    }
    const Typing typing(context, written.position);
    const ExprPtr value = table.overStoredColumns(binder.bind(written));
    given[column.id] = typing.assign(value, column);
    if (given.size() == 1 && !table.resolved().views.empty()) {
      given[column.id] = typing.guarded(
          given[column.id], makeAnd(table.resolved().conditions), ErrorCode::ContradictsView,
          fmt::format("The row that has this key is outside the view {}.",
                      table.table().name.toSql()));
    }
    if (value->as<expr::Case>())
      skipTerms.push_back(leavesAsStored(typing, *value, table.resolved().valueOf(column)));
  }

  OnDuplicate bound{.inserts = clause.inserts};
  std::vector<ExprPtr> reads;
  if (!given.empty() && skipTerms.size() == given.size())
    reads.push_back(bound.skipCondition = makeAnd(std::move(skipTerms)));
  for (const auto& [column, value] :
       storedChangeOf(context, table.resolved(), std::move(given), clause.position)) {
    bound.values.emplace_back(column, value);
    reads.push_back(value);
  }
  for (const ColumnId column : storedColumnsOf(reads))
    bound.inputs.push_back({SlotId{column}, column});
  return bound;
}

}  // namespace bennu
