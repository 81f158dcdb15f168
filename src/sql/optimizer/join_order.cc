#include "sql/optimizer/join_order.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/functions/operator_names.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using namespace logical;

// A group of adjacent inner joins, flattened into its inputs and the predicates that connect them.
class JoinGraph {
 public:
  JoinGraph(const NodePtr& root, RowEstimator& estimator) : estimator_(estimator) {
    std::vector<ExprPtr> terms;
    collect(root, terms);
    std::map<SlotId, std::size_t> partOfSlot;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
      rows_.push_back(estimator.rowsOf(parts_[part]));
      for (const Slot& slot : parts_[part]->output) partOfSlot[slot.id] = part;
    }
    for (const ExprPtr& term : terms) {
      Edge& edge = edges_.emplace_back(term);
      forEachColumn(*term, [&](const expr::Column& column) {
        edge.parts.insert(partOfSlot.at(column.slot));
      });
      std::vector<NodePtr> inputs;
      for (const std::size_t part : edge.parts) inputs.push_back(parts_[part]);
      if (!inputs.empty()) edge.selectivity = estimator.selectivityOf(*term, inputs);
    }
  }

  NodePtr joinAll() {
    std::size_t last = 0;
    for (std::size_t left = parts_.size(); left > 1; --left) {
      const Step step = cheapestStep();
      take(step);
      last = step.one;
    }
    return parts_[last];
  }

 private:
  struct Edge {
    ExprPtr term;
    std::set<std::size_t> parts;
    double selectivity = 1;
  };

  struct Step {
    std::size_t one = 0;
    std::size_t other = 0;
    double rows = 0;
  };

  void collect(const NodePtr& node, std::vector<ExprPtr>& terms) {
    const auto* join = node->as<Join>();
    if (!join || join->kind != JoinKind::Inner)
      return parts_.push_back(orderJoins(node, estimator_));
    collect(join->left, terms);
    collect(join->right, terms);
    std::ranges::copy(conjunctsOf(join->condition), std::back_inserter(terms));
    hints_.isMergeHinted |= join->isMergeHinted;
    hints_.pushesRuntimeFilters &= join->pushesRuntimeFilters;
  }

  [[nodiscard]] Step cheapestStep() const {
    std::map<std::pair<std::size_t, std::size_t>, std::vector<double>> selectivities;
    for (const Edge& edge : edges_) {
      if (edge.parts.size() == 2)
        selectivities[{*edge.parts.begin(), *edge.parts.rbegin()}].push_back(edge.selectivity);
    }
    std::vector<Step> steps;
    for (const auto& [pair, each] : selectivities) {
      steps.push_back(
          {pair.first, pair.second,
           rows_[pair.first] * rows_[pair.second] * RowEstimator::jointSelectivity(each)});
    }
    if (!steps.empty()) return std::ranges::min(steps, {}, &Step::rows);

    // Only cross joins are left, so the two smallest inputs are joined first.
    std::vector<std::size_t> order(parts_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::size_t part) { return !parts_[part]; });
    std::ranges::stable_sort(order, {}, [&](std::size_t part) { return rows_[part]; });
    return {order[0], order[1], rows_[order[0]] * rows_[order[1]]};
  }

  void take(const Step& step) {
    std::vector<ExprPtr> terms;
    for (Edge& edge : edges_) {
      if (edge.parts.erase(step.other) > 0) edge.parts.insert(step.one);
      const bool isWithin = edge.parts.size() == edge.parts.count(step.one);
      if (isWithin) terms.push_back(std::exchange(edge.term, nullptr));
    }
    std::erase_if(edges_, [](const Edge& edge) { return !edge.term; });

    Join join = hints_;
    join.left = parts_[step.one];
    join.right = std::exchange(parts_[step.other], nullptr);
    join.condition = makeAnd(std::move(terms));
    join.buildsLeft = rows_[step.one] < rows_[step.other];
    join.buildRows = std::min(rows_[step.one], rows_[step.other]);
    parts_[step.one] = makeNode(std::move(join));
    rows_[step.one] = std::clamp(step.rows, 1.0, 1e30);
  }

  RowEstimator& estimator_;
  std::vector<NodePtr> parts_;  // An entry becomes null once it has been joined into another.
  std::vector<double> rows_;
  std::vector<Edge> edges_;
  Join hints_;
};

void chooseBuildSide(Join& join, RowEstimator& estimator) {
  const std::set<SlotId> left = slotSetOf(*join.left);
  const std::set<SlotId> right = slotSetOf(*join.right);
  const bool hasKeys = std::ranges::any_of(conjunctsOf(join.condition), [&](const ExprPtr& term) {
    return asKeyPair(term, left, right).has_value();
  });
  // A Semi, Anti or Mark join without keys always builds its right side, because a probing left row
  // can then stop at its first match.
  join.buildsLeft = (hasKeys || join.kind <= JoinKind::Full) &&
                    estimator.rowsOf(join.left) < estimator.rowsOf(join.right);
  join.buildRows = estimator.rowsOf(join.buildsLeft ? join.left : join.right);
}

}  // namespace

NodePtr orderJoins(const NodePtr& node, RowEstimator& estimator) {
  if (node->depth == 1) return node;
  if (const auto* join = node->as<Join>(); join && join->kind == JoinKind::Inner)
    return JoinGraph(node, estimator).joinAll();
  Node::Kind kind = node->kind;
  forEachInput(kind, [&](NodePtr& input) { input = orderJoins(input, estimator); });
  if (auto* join = std::get_if<Join>(&kind)) chooseBuildSide(*join, estimator);
  return makeNode(std::move(kind));
}

bool isEquality(const Expr& term) {
  if (const auto* compare = term.as<expr::Compare>())
    return compare->comparison == Comparison::Equal;
  return term.as<expr::Call>() && term.as<expr::Call>()->function->info.name == operators::same;
}

std::optional<KeyPair> asKeyPair(const ExprPtr& term, const std::set<SlotId>& one,
                                 const std::set<SlotId>& other) {
  if (!isEquality(*term) || term->dependence == Dependence::Volatile) return std::nullopt;
  KeyPair pair{term->arguments[0], term->arguments[1], !term->as<expr::Compare>()};
  if (pair.one->isFixed() || pair.other->isFixed()) return std::nullopt;
  if (!readsOnly(*pair.one, one)) std::swap(pair.one, pair.other);
  return readsOnly(*pair.one, one) && readsOnly(*pair.other, other) ? std::optional(pair)
                                                                    : std::nullopt;
}

}  // namespace bennu
