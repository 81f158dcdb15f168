#include "sql/binder/subquery_joins.h"

#include <algorithm>
#include <array>

#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using namespace logical;

// If only the WHERE of a Semi, Anti or Mark join's subquery is correlated, moves that WHERE into
// the join condition, so that the join is no longer dependent.
void pullUpCondition(Join& join, const std::set<SlotId>& outer) {
  NodePtr rows = join.right;
  std::vector<ExprPtr> terms = conjunctsOf(join.condition);
  while (dependsOn(*rows, outer) && !rows->isVolatile) {
    if (const auto* filter = rows->as<Filter>()) {
      std::ranges::copy(conjunctsOf(filter->condition), std::back_inserter(terms));
      rows = filter->input;
    } else if (const auto* project = rows->as<Project>()) {
      for (ExprPtr& term : terms) term = inlined(term, project->outputs);
      rows = project->input;
    } else {
      break;
    }
  }
  if (dependsOn(*rows, outer)) return;
  join.right = rows;
  join.condition = makeAnd(std::move(terms));
}

}  // namespace

NodePtr joinSubqueries(NodePtr input, std::span<const SubqueryJoin> subqueryJoins) {
  for (const SubqueryJoin& subqueryJoin : subqueryJoins) {
    if (subqueryJoin.isVolatileValue) {
      input = extended(input, std::array{Computed{subqueryJoin.mark, subqueryJoin.condition}});
      continue;
    }
    Join join{subqueryJoin.kind, input, subqueryJoin.rows, subqueryJoin.condition,
              subqueryJoin.mark};
    if (join.kind >= JoinKind::Semi) pullUpCondition(join, slotSetOf(*input));
    input = makeNode(std::move(join));
  }
  return input;
}

}  // namespace bennu
