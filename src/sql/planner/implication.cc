#include "sql/planner/implication.h"

#include <algorithm>

#include <bennu/sql_exception.h>
#include "sql/physical/key_set_builder.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {
namespace {

// Returns whether `inner` is a subset of `outer`. Both are sets of keys that have a single part.
bool isWithin(const KeySet& inner, const KeySet& outer) {
  if (outer.isEverything() || inner.isEverything()) return outer.isEverything();
  const KeySet::Intervals& ranges = outer.intervals();
  return std::ranges::all_of(inner.intervals(), [&](const KeySet::Interval& each) {
    const auto around = std::ranges::partition_point(ranges, [&](const KeySet::Interval& range) {
      return !isBelow(each.span.low, range.span.high);
    });
    if (around == ranges.end() || around->span.low > each.span.low) return false;
    return around->span.high.empty() ||
           (!each.span.high.empty() && each.span.high <= around->span.high);
  });
}

const Expr& firstColumnOf(const Expr& expression) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): no caller has a temporary.
  if (expression.as<expr::Column>()) return expression;
  return firstColumnOf(**std::ranges::find_if(
      expression.arguments, [](const ExprPtr& each) { return !each->isFixed(); }));
}

// Tests the implication by treating the condition's only column as a key, and comparing the sets of
// keys.
bool impliesByValues(std::span<const ExprPtr> terms, const ExprPtr& condition) {
  if (!condition->soleSlot) return false;
  const std::span<const SlotId> slot(&*condition->soleSlot, 1);
  const KeyAccess required = planKeyAccess({&condition, 1}, slot, {});
  if (!required.residual.empty()) return false;

  std::vector<ExprPtr> known;
  std::ranges::copy_if(terms, std::back_inserter(known),
                       [](const ExprPtr& term) { return dependsOnRowAlone(*term); });
  const KeyAccess given = planKeyAccess(known, slot, {});
  const RowLayout layout{.key = {boundsPartOf(firstColumnOf(*condition).type)}};
  const RunValues noValues;
  try {
    return isWithin(KeySetBuilder(given, layout, noValues).keys(),
                    KeySetBuilder(required, layout, noValues).keys());
  } catch (const SQLException&) {
    return false;
  }
}

}  // namespace

bool implies(std::span<const ExprPtr> terms, const ExprPtr& condition) {
  const auto isImplied = [&](const ExprPtr& part) { return implies(terms, part); };
  if (condition->as<expr::And>()) return std::ranges::all_of(condition->arguments, isImplied);
  if (conjunctsOf(condition).empty()) return true;
  if (std::ranges::any_of(terms,
                          [&](const ExprPtr& term) { return isSameExpr(*term, *condition); }))
    return true;
  if (impliesByValues(terms, condition)) return true;

  const auto eachAlternativeImplies = [&](const ExprPtr& term) {
    return term->as<expr::Or>() && std::ranges::all_of(term->arguments, [&](const ExprPtr& each) {
             return implies(conjunctsOf(each), condition);
           });
  };
  if (std::ranges::any_of(terms, eachAlternativeImplies)) return true;
  // ORs over several columns are left out from here on, so that ORs on both sides do not multiply
  // the work.
  std::vector<ExprPtr> plain(terms.begin(), terms.end());
  std::erase_if(plain, [](const ExprPtr& term) { return term->as<expr::Or>() && !term->soleSlot; });
  return condition->as<expr::Or>() &&
         std::ranges::any_of(condition->arguments,
                             [&](const ExprPtr& part) { return implies(plain, part); });
}

}  // namespace bennu
