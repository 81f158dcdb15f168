#include "sql/planner/index_matching.h"

#include <algorithm>

#include "sql/planner/implication.h"

namespace bennu {
namespace {

// Returns whether the expression's results come back unchanged from a key. A key keeps the value of
// a number but not its representation: 1.50 comes back as 1.5, and -0 as 0. A stored expression
// whose results could change in this way is used only in comparisons, and never for output.
bool roundTripsThroughKey(const Expr& storedExpression) {
  if (storedExpression.type.id != TypeId::Decimal) return !storedExpression.type.isFloating();
  return storedExpression.type.length > 0 &&
         (storedExpression.as<expr::Call>() || storedExpression.as<expr::Convert>());
}

bool onlyCompares(const Expr& expression) {
  return expression.as<expr::Compare>() || expression.as<expr::In>() ||
         expression.as<expr::IsNull>();
}

}  // namespace

IndexMatcher::IndexMatcher(const logical::Get& get, std::span<const ExprPtr> terms,
                           const PlannerOptions& options)
    : get_(get) {
  if (get.index || get.hints.noIndex || !options.mayUseIndexes) return;
  for (const Index& index : get.table->indexes) {
    if (index.view && std::ranges::count(get.views, index.view->id) == 0) continue;
    if (index.servesQueries() &&
        (!index.condition || implies(terms, overSlots(*index.condition)))) {
      (index.hasPostings() ? searchable_ : usable_).push_back(&index);
    }
  }
}

const Column& IndexMatcher::columnIn(SlotId slot) const {
  return get_.table->column(
      std::ranges::lower_bound(get_.columns, slot, {}, &ColumnSlot::slot)->column);
}

ExprPtr IndexMatcher::read(const Column& column) const {
  return makeExpr(expr::Column{slotOf(column.id),
                               column.storedExpression ? column.name : quoteIfNeeded(column.name)},
                  column.type);
}

ExprPtr IndexMatcher::overSlots(const StoredExpression& storedExpression) const {
  return readingSlots(get_.columns, storedExpression.bound);
}

ExprPtr IndexMatcher::substitute(const ExprPtr& expression,
                                 std::span<const Index* const> indexes) const {
  std::vector<std::pair<ExprPtr, const Column*>> storedExpressions;
  for (const Index* index : indexes) {
    for (const KeyPart& part : index->layout.key) {
      const Column& column = get_.table->column(part.column);
      if (column.storedExpression)
        storedExpressions.emplace_back(overSlots(*column.storedExpression), &column);
    }
  }
  if (storedExpressions.empty()) return expression;

  const auto slotFor = [&](const Expr& part, bool isOnlyCompared) -> ExprPtr {
    for (const auto& [storedExpression, column] : storedExpressions) {
      if ((isOnlyCompared || roundTripsThroughKey(*storedExpression)) &&
          isSameExpr(*storedExpression, part))
        return read(*column);
    }
    return nullptr;
  };
  return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
    if (ExprPtr slot = slotFor(*part, false)) return slot;
    ExprPtr subject = onlyCompares(*part) ? slotFor(*part->arguments[0], true) : nullptr;
    if (!subject) return nullptr;
    std::vector<ExprPtr> arguments = part->arguments;
    arguments[0] = std::move(subject);
    return makeExpr(part->node, part->type, std::move(arguments));
  });
}

ExprPtr IndexMatcher::substituteIndexedExpressions(const ExprPtr& expression) const {
  return substitute(expression, usable_);
}

ExprPtr IndexMatcher::termOn(const Index& index, const ExprPtr& term) const {
  if (index.condition) {
    const auto isTerm = [&](const ExprPtr& each) { return isSameExpr(*each, *term); };
    if (std::ranges::any_of(conjunctsOf(overSlots(*index.condition)), isTerm)) return nullptr;
  }
  return substitute(term, std::array{&index});
}

ExprPtr IndexMatcher::expandIndexedExpressions(const ExprPtr& expression) const {
  return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->as<expr::Column>();
    if (!column) return part->isFixed() ? part : nullptr;
    const std::optional<StoredExpression>& storedExpression =
        columnIn(column->slot).storedExpression;
    return storedExpression ? overSlots(*storedExpression) : part;
  });
}

}  // namespace bennu
