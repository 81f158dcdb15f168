#include "sql/planner/index_matching.h"

#include <algorithm>

#include "sql/planner/implication.h"

namespace bennu {
namespace {

// A key keeps a number, and not how it was spelt: 1.50 comes back as 1.5, and -0 as 0. A formula
// whose results could change so is only compared, and never shown.
bool survivesKey(const Expr& formula) {
  if (formula.type.id != TypeId::Decimal) return !formula.type.isFloating();
  return formula.type.length > 0 && (formula.as<expr::Call>() || formula.as<expr::Convert>());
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
      usable_.push_back(&index);
    }
  }
}

const Column& IndexMatcher::columnIn(SlotId slot) const {
  return get_.table->column(
      std::ranges::lower_bound(get_.columns, slot, {}, &ColumnSlot::slot)->column);
}

ExprPtr IndexMatcher::read(const Column& column) const {
  return makeExpr(
      expr::Column{slotOf(column.id), column.formula ? column.name : quoteIfNeeded(column.name)},
      column.type);
}

ExprPtr IndexMatcher::overSlots(const Formula& formula) const {
  return readingSlots(get_.columns, formula.bound);
}

ExprPtr IndexMatcher::substitute(const ExprPtr& expression,
                                 std::span<const Index* const> indexes) const {
  std::vector<std::pair<ExprPtr, const Column*>> formulas;
  for (const Index* index : indexes) {
    for (const KeyPart& part : index->layout.key) {
      const Column& column = get_.table->column(part.column);
      if (column.formula) formulas.emplace_back(overSlots(*column.formula), &column);
    }
  }
  if (formulas.empty()) return expression;

  const auto slotFor = [&](const Expr& part, bool isOnlyCompared) -> ExprPtr {
    for (const auto& [formula, column] : formulas) {
      if ((isOnlyCompared || survivesKey(*formula)) && isSameExpr(*formula, part))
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

ExprPtr IndexMatcher::readingFormulas(const ExprPtr& expression) const {
  return substitute(expression, usable_);
}

ExprPtr IndexMatcher::termOn(const Index& index, const ExprPtr& term) const {
  if (index.condition) {
    const auto isTerm = [&](const ExprPtr& each) { return isSameExpr(*each, *term); };
    if (std::ranges::any_of(conjunctsOf(overSlots(*index.condition)), isTerm)) return nullptr;
  }
  return substitute(term, std::array{&index});
}

ExprPtr IndexMatcher::computingFormulas(const ExprPtr& expression) const {
  return rewrite(expression, [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->as<expr::Column>();
    if (!column) return part->isFixed() ? part : nullptr;
    const std::optional<Formula>& formula = columnIn(column->slot).formula;
    return formula ? overSlots(*formula) : part;
  });
}

}  // namespace bennu
