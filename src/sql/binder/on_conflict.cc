#include "sql/binder/on_conflict.h"

#include <algorithm>
#include <ranges>

#include "sql/binder/column_defaults.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

// Returns whether the first `count` parts of a key are the expressions `named`, in any order. The
// tenant column need not be named.
bool isKeyNamed(const Table& table, const RowLayout& layout, std::size_t count,
                const std::vector<ExprPtr>& named) {
  std::vector<ExprPtr> parts;
  for (const KeyPart& part : std::span(layout.key).first(count)) {
    const Column& column = table.column(part.column);
    parts.push_back(column.storedExpression ? column.storedExpression->bound : readStored(column));
  }
  const auto isAmong = [](const ExprPtr& wanted, const std::vector<ExprPtr>& all) {
    return std::ranges::any_of(all,
                               [&](const ExprPtr& each) { return isSameExpr(*each, *wanted); });
  };
  for (std::size_t i = 0; i < count; ++i) {
    const Column& column = table.column(layout.key[i].column);
    const bool isImplied = column.id == table.tenantColumn() ||
                           (column.isHidden && column.isKey() && column.isNullable);
    if (!isImplied && !isAmong(parts[i], named)) return false;
  }
  return std::ranges::all_of(named, [&](const ExprPtr& each) { return isAmong(each, parts); });
}

Arbiters bindArbiters(BindContext& context, const TableScope& scope,
                      const ast::OnConflict& clause) {
  const Table& table = *scope.resolved().stored;
  const Scope names(scope);
  const ExpressionBinder binder(context, names, {.name = "ON CONFLICT"});
  std::vector<ExprPtr> named;
  for (const ast::IndexKey& key : clause.keys)
    named.push_back(scope.overStoredColumns(binder.bind(key.expression)));
  std::vector<ExprPtr> known = scope.resolved().conditions;
  if (clause.indexWhere)
    std::ranges::copy(
        conjunctsOf(scope.overStoredColumns(binder.bindCondition(*clause.indexWhere))),
        std::back_inserter(known));

  const auto isTarget = [&](const std::string& name, const RowLayout& layout, std::size_t parts,
                            const ExprPtr& condition) {
    if (clause.constraint) return name == clause.constraint->text;
    const auto isKnown = [&](const ExprPtr& term) {
      return std::ranges::any_of(known,
                                 [&](const ExprPtr& each) { return isSameExpr(*each, *term); });
    };
    return named.empty() || (isKeyNamed(table, layout, parts, named) &&
                             std::ranges::all_of(conjunctsOf(condition), isKnown));
  };
  Arbiters arbiters{!table.hasRowId() && isTarget(table.primaryKeyName(), table.layout,
                                                  table.layout.key.size(), nullptr)};
  for (const Index& index : table.indexes) {
    if (index.isUnique && index.isComplete() &&
        isTarget(index.visibleName(), index.layout, index.indexedColumns,
                 index.condition ? index.condition->bound : nullptr))
      arbiters.indexes.push_back(index.name);
  }

  if (arbiters.includesPrimaryKey || !arbiters.indexes.empty()) return arbiters;
  if (clause.constraint)
    failAt(clause.constraint->position, ErrorCode::ConstraintNotFound,
           "{} has no unique constraint {}.", table.name.toSql(),
           quoteIfNeeded(clause.constraint->text));
  if (!named.empty())
    failAt(clause.position, ErrorCode::NoConflictTarget,
           "{} has no primary key or unique index on exactly the columns of ON CONFLICT.",
           table.name.toSql());
  return arbiters;
}

// Rewrites an expression so that it reads only the stored columns of a table, from their slots.
ExprPtr overStoredSlots(const TableScope& table, const ExprPtr& expression) {
  return rewrite(expression, [&](const ExprPtr& part) {
    const Column* column = table.columnOf(*part);
    return column ? readingSlots(table.slots(), table.resolved().valueOf(*column)) : nullptr;
  });
}

std::vector<ColumnSlot> slotsReadBy(const OnConflict& bound, const TableScope& table) {
  std::vector<ColumnSlot> read;
  for (const ColumnSlot& column : table.slots()) {
    const auto reads = [&](const ExprPtr& each) {
      return each && logical::readsAnyOf(*each, {column.slot});
    };
    if (reads(bound.condition) || std::ranges::any_of(std::views::values(bound.values), reads))
      read.push_back(column);
  }
  return read;
}

}  // namespace

OnConflict bindOnConflict(BindContext& context, const TableScope& table,
                          const ast::OnConflict& clause) {
  const ResolvedTable& resolved = table.resolved();
  if (context.asOf)
    failAt(clause.position, ErrorCode::OnDuplicateWithScn,
           "ON CONFLICT cannot be used with CurrentSCN.");
  if (!resolved.stored->is<BaseTable>())
    failAt(clause.position, ErrorCode::NotSupported,
           "{} is stored as Parquet, and has no key to conflict on.", table.table().name.toSql());
  OnConflict bound{bindArbiters(context, table, clause)};
  if (clause.assignments.empty()) return bound;
  if (clause.keys.empty() && !clause.constraint)
    failAt(clause.position, ErrorCode::Syntax,
           "Syntax error: DO UPDATE needs the columns or the constraint that conflict.");

  // The proposed row is in an outer scope, so a name that is not qualified means the existing row.
  const TableScope excluded(context, resolved, "EXCLUDED");
  const Scope outer(excluded);
  const Clause update{.name = "ON CONFLICT"};
  const Scope names(table, outer.inside(update));
  const ExpressionBinder binder(context, names, update);
  const auto overRows = [&](const ExprPtr& expression) {
    return overStoredSlots(excluded, overStoredSlots(table, expression));
  };

  ColumnValues given;
  for (const auto& [name, written] : clause.assignments) {
    const Column& column = table.resolve(name);
    if (given.contains(column.id))
      failAt(name.name.position, ErrorCode::DuplicateColumn, "Column {} is named twice.",
             quoteIfNeeded(column.name));
    const bool isDefault = asksForDefault(written, table.table());
    if (!isDefault) requireAssignable(column, written.position);
    given[column.id] = isDefault
                           ? bindDefault(context, column, nullptr)
                           : Typing(context, written.position).assign(binder.bind(written), column);
  }
  for (const auto& [column, value] :
       storedUpdateOf(context, table, std::move(given), clause.position))
    bound.values[column] = overRows(value);
  if (clause.where) bound.condition = overRows(binder.bindCondition(*clause.where));
  if (!resolved.views.empty()) {
    bound.condition = Typing(context, clause.position)
                          .guarded(bound.condition ? bound.condition : makeBoolean(true),
                                   readingSlots(table.slots(), makeAnd(resolved.conditions)),
                                   ErrorCode::ContradictsView,
                                   fmt::format("The row that conflicts is outside the view {}.",
                                               table.table().name.toSql()));
  }
  bound.existing = slotsReadBy(bound, table);
  bound.proposed = slotsReadBy(bound, excluded);
  return bound;
}

}  // namespace bennu
