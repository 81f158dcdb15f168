#include "sql/optimizer/filter_pushdown.h"

#include <algorithm>

#include "base/functions/operator_names.h"
#include "base/types/representation.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/predicates.h"

namespace bennu {
namespace {

using namespace logical;
using TermList = std::vector<ExprPtr>;

// Removes and returns the terms that `wants` accepts. Volatile terms are never taken, because they
// must not move.
template <typename Wants>
TermList take(TermList& terms, const Wants& wants) {
  const auto stays = [&](const ExprPtr& term) {
    return term->dependence == Dependence::Volatile || !wants(term);
  };
  const auto rest = std::ranges::stable_partition(terms, stays);
  TermList taken(rest.begin(), rest.end());
  terms.erase(rest.begin(), rest.end());
  return taken;
}

TermList takeWithout(TermList& terms, const std::set<SlotId>& slots) {
  return take(terms, [&](const ExprPtr& term) { return !readsAnyOf(*term, slots); });
}

// Removes the terms that can be expressed over the input of `computed`, and returns them in that
// form. A term stays if it reads a `barred` slot, or would become volatile or too large.
TermList takeInlined(TermList& terms, std::span<const Computed> computed,
                     const std::set<SlotId>& barred = {}) {
  constexpr std::size_t maxNodes = 256;
  TermList rewritten;
  take(terms, [&](const ExprPtr& term) {
    std::size_t nodes = term->nodeCount;
    forEachColumn(*term, [&](const expr::Column& column) {
      const auto found = std::ranges::find(computed, column.slot, &Computed::slot);
      if (found != computed.end()) nodes += found->expression->nodeCount - 1;
    });
    if (readsAnyOf(*term, barred) || nodes > std::max(term->nodeCount, maxNodes)) return false;
    const ExprPtr below = inlined(term, computed);
    if (below->dependence != Dependence::Volatile) rewritten.push_back(below);
    return below->dependence != Dependence::Volatile;
  });
  return rewritten;
}

// Returns whether an expression may have different results for rows that are equal in every column,
// as CAST(x AS VARCHAR) has for 1.0 and 1. Such a term could keep only a part of a group.
bool mayTellEqualRowsApart(const Expr& value) {
  if (value.as<expr::Column>()) return hasSeveralRepresentations(value.type);
  const bool compares =
      value.as<expr::Compare>() || value.as<expr::In>() || value.as<expr::IsNull>();
  return std::ranges::any_of(value.arguments, [&](const ExprPtr& argument) {
    return !(compares && comparedSlot(*argument)) && mayTellEqualRowsApart(*argument);
  });
}

bool isColumnAmong(const Expr& value, const std::set<SlotId>& slots) {
  if (value.as<expr::Convert>()) return isColumnAmong(*value.arguments[0], slots);
  return value.as<expr::Column>() && slots.contains(value.as<expr::Column>()->slot);
}

// Returns whether some term rejects the rows in which all of `slots` are NULL.
bool rejectsNulls(const TermList& terms, const std::set<SlotId>& slots) {
  return std::ranges::any_of(terms, [&](const ExprPtr& term) {
    const std::vector<ExprPtr>& arguments = term->arguments;
    if (term->as<expr::Compare>())
      return isColumnAmong(*arguments[0], slots) || isColumnAmong(*arguments[1], slots);
    if (term->as<expr::In>()) return isColumnAmong(*arguments[0], slots);
    return term->as<expr::Not>() && arguments[0]->as<expr::IsNull>() &&
           isColumnAmong(*arguments[0]->arguments[0], slots);
  });
}

// Each pushInto() removes from `terms` the predicates that it can push below its node. The caller
// applies the rest above the node.

// An expression that can fail is not pushed down, because it would then be evaluated for rows that
// a join or HAVING would have dropped.
void pushInto(Project& project, TermList& terms) {
  const auto* filter = project.input->as<Filter>();
  const bool readsTable = (filter ? filter->input : project.input)->as<Get>() != nullptr;
  std::set<SlotId> barred;
  for (const auto& [slot, value] : project.outputs) {
    if (!readsTable && rejectsSomeValues(*value)) barred.insert(slot);
  }
  project.input = pushFilters(project.input, takeInlined(terms, project.outputs, barred));
}

void pushInto(Sort& sort, TermList& terms) {
  sort.input = pushFilters(sort.input, takeWithout(terms, {}));
}

void pushInto(Aggregate& aggregate, TermList& terms) {
  std::set<SlotId> results;
  for (const AggregateCall& call : aggregate.calls) results.insert(call.slot);
  const TermList staying = take(terms, [&](const ExprPtr& term) {
    return aggregate.keys.empty() || mayTellEqualRowsApart(*term);
  });
  aggregate.input = pushFilters(aggregate.input, takeInlined(terms, aggregate.keys, results));
  terms.insert(terms.end(), staying.begin(), staying.end());
}

// A term can move below a window only if it keeps or drops whole partitions.
void pushInto(Window& window, TermList& terms) {
  const Node* below = window.input.get();
  while (below->as<Window>()) below = below->as<Window>()->input.get();
  std::set<SlotId> keys;
  for (const SortKey& key : window.partition) keys.insert(key.slot);
  if (const auto* project = below->as<Project>()) {
    for (const auto& [slot, value] : project->outputs) {
      if (keys.contains(slot) && value->as<expr::Column>())
        keys.insert(value->as<expr::Column>()->slot);
    }
  }
  window.input = pushFilters(window.input, take(terms, [&](const ExprPtr& term) {
                               return readsOnly(*term, keys) && !mayTellEqualRowsApart(*term);
                             }));
}

void pushInto(Union& all, TermList& terms) {
  const TermList taken = takeWithout(terms, {});
  for (Columns& input : all.inputs) {
    std::vector<Computed> renamed;
    for (std::size_t i = 0; !taken.empty() && i < all.slots.size(); ++i)
      renamed.push_back({all.slots[i].id, readOf({input.slots[i], all.slots[i].type})});
    TermList own;
    for (const ExprPtr& term : taken) own.push_back(inlined(term, renamed));
    input.node = pushFilters(input.node, std::move(own));
  }
}

// Turns a Full join into a Left join, and a Left join into an Inner join, where `terms` would drop
// the NULL-padded rows anyway.
void narrowOuterJoin(Join& join, const TermList& terms) {
  if (join.kind == JoinKind::Full && rejectsNulls(terms, slotSetOf(*join.right)))
    std::swap(join.left, join.right);
  if (join.kind == JoinKind::Full && rejectsNulls(terms, slotSetOf(*join.left)))
    join.kind = JoinKind::Left;
  if (join.kind == JoinKind::Left && !isDependent(join) &&
      rejectsNulls(terms, slotSetOf(*join.right)))
    join.kind = JoinKind::Inner;
}

// Adds to a join's condition what its equalities imply, given that condition and the `terms` above
// the join. What follows for the left side is of no use if the join keeps left rows that have no
// match.
void carryFilters(JoinKind kind, const TermList& terms, TermList& condition,
                  const std::set<SlotId>& leftSlots) {
  TermList known = condition;
  std::ranges::copy_if(terms, std::back_inserter(known),
                       [&](const ExprPtr& term) { return readsOnly(*term, leftSlots); });
  for (ExprPtr& carried : carriedAcross(condition, known)) {
    // A runtime filter may let a left row pass and drop its match, which would then seem to be
    // missing.
    const bool suitsRight =
        !readsAnyOf(*carried, leftSlots) && !carried->as<expr::InRuntimeFilter>();
    if (kind == JoinKind::Inner || kind == JoinKind::Semi || suitsRight)
      condition.push_back(std::move(carried));
  }
}

void pushInto(Join& join, TermList& terms) {
  narrowOuterJoin(join, terms);
  const std::set<SlotId> leftSlots = slotSetOf(*join.left);
  std::set<SlotId> rightSlots = slotSetOf(*join.right);
  if (join.kind == JoinKind::Mark) rightSlots.insert(join.mark);

  TermList condition = conjunctsOf(join.condition);
  TermList left;
  TermList right;
  if (join.kind == JoinKind::Inner)
    std::ranges::move(takeWithout(terms, {}), std::back_inserter(condition));
  condition = factorCommonTerms(condition);
  if (join.kind != JoinKind::Full) carryFilters(join.kind, terms, condition, leftSlots);
  if (join.kind == JoinKind::Inner || join.kind == JoinKind::Semi)
    left = takeWithout(condition, rightSlots);
  if (join.kind != JoinKind::Full) {
    std::ranges::move(takeWithout(terms, rightSlots), std::back_inserter(left));
    right = takeWithout(condition, leftSlots);
  }
  join.left = pushFilters(join.left, std::move(left));
  join.right = pushFilters(join.right, std::move(right));
  join.condition = makeAnd(std::move(condition));
}

TermList runtimeFiltersAmong(TermList terms) {
  return take(terms,
              [](const ExprPtr& term) { return term->as<expr::InRuntimeFilter>() != nullptr; });
}

void pushInto(Apply& apply, TermList& /*terms*/) { apply.input = pushFilters(apply.input); }

void pushInto(Unnest& unnest, TermList& terms) {
  const std::set<SlotId> slots = slotSetOf(*unnest.input);
  unnest.input = pushFilters(
      unnest.input, take(terms, [&](const ExprPtr& term) { return readsOnly(*term, slots); }));
}

void pushInto(Limit& limit, TermList& /*terms*/) { limit.input = pushFilters(limit.input); }

void pushInto(Recursive& recursive, TermList& /*terms*/) {
  recursive.anchor.node = pushFilters(recursive.anchor.node);
  recursive.step.node = pushFilters(recursive.step.node);
}

}  // namespace

NodePtr pushFilters(const NodePtr& node, TermList terms) {
  if (const auto* filter = node->as<Filter>()) {
    const TermList own = conjunctsOf(filter->condition);
    constexpr std::size_t maxCompared = 32;
    if (own.size() <= maxCompared)
      std::erase_if(terms, [&](const ExprPtr& term) {
        return term->dependence != Dependence::Volatile && containsExpr(own, *term);
      });
    terms.insert(terms.begin(), own.begin(), own.end());
    return pushFilters(filter->input, std::move(terms));
  }
  const NodePtr pushed = std::visit(
      [&]<typename Kind>(const Kind& kind) {
        if constexpr (requires(Kind copy) { pushInto(copy, terms); }) {
          Kind copy = kind;
          const TermList repeated = formsGroups(*node) ? runtimeFiltersAmong(terms) : TermList();
          pushInto(copy, terms);
          std::erase_if(
              terms, [&](const ExprPtr& term) { return std::ranges::count(repeated, term) > 0; });
          terms.insert(terms.begin(), repeated.begin(), repeated.end());
          return makeNode(std::move(copy));
        } else {
          return node;
        }
      },
      node->kind);
  return filtered(pushed, std::move(terms));
}

}  // namespace bennu
