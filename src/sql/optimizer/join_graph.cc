#include "sql/optimizer/join_graph.h"

#include <algorithm>

#include "sql/logical/logical_tree.h"
#include "sql/optimizer/filter_pushdown.h"
#include "sql/optimizer/predicates.h"

namespace bennu {

using namespace logical;

JoinGraph::JoinGraph(const NodePtr& root, RowEstimator& estimator,
                     const std::function<NodePtr(const NodePtr&)>& prepare)
    : estimator_(estimator) {
  std::vector<ExprPtr> terms;
  collect(root, terms);
  for (std::size_t input = 0; input < inputs_.size(); ++input) {
    for (const Slot& slot : inputs_[input]->output) inputOfSlot_[slot.id] = input;
  }
  for (const ExprPtr& term : terms) addEdge(term);
  addImpliedEqualities();
  addImpliedFilters();
  for (NodePtr& input : inputs_) input = prepare(input);
  parts_ = inputs_;

  for (Edge& edge : edges_) {
    std::vector<NodePtr> read;
    for (const std::size_t part : edge.parts) read.push_back(inputs_[part]);
    if (!read.empty())
      edge.selectivity =
          std::min(edge.selectivity * estimator.selectivityOf(*edge.term, read), 1.0);
  }
}

void JoinGraph::collect(const NodePtr& node, std::vector<ExprPtr>& terms) {
  const auto* join = node->as<Join>();
  if (!join || join->kind != JoinKind::Inner) return inputs_.push_back(node);
  collect(join->left, terms);
  collect(join->right, terms);
  std::ranges::copy(conjunctsOf(join->condition), std::back_inserter(terms));
  hints_.isMergeHinted |= join->isMergeHinted;
  hints_.pushesRuntimeFilters &= join->pushesRuntimeFilters;
}

JoinGraph::Edge& JoinGraph::addEdge(const ExprPtr& term) {
  const auto inputsOf = [&](const Expr& value) {
    std::set<std::size_t> inputs;
    forEachColumn(value,
                  [&](const expr::Column& column) { inputs.insert(inputOfSlot_.at(column.slot)); });
    return inputs;
  };
  Edge& edge = edges_.emplace_back(term, inputsOf(*term));
  if (edge.parts.size() == 2 && isEquality(*term) && inputsOf(*term->arguments[0]).size() == 1 &&
      inputsOf(*term->arguments[1]).size() == 1)
    edge.equated = {*edge.parts.begin(), *edge.parts.rbegin()};
  return edge;
}

// If a = b and b = c, this adds a = c, so that any two of the inputs can be joined first.
void JoinGraph::addImpliedEqualities() {
  constexpr std::size_t maxMembers = 8;
  std::vector<Edge*> left;
  for (Edge& edge : edges_) {
    if (edge.equated && edge.term->as<expr::Compare>() && equatesColumns(*edge.term))
      left.push_back(&edge);
  }
  for (std::size_t number = 0; !left.empty(); ++number) {
    std::map<SlotId, ExprPtr> members;
    std::set<std::pair<SlotId, SlotId>> linked;
    std::vector<Edge*> links;
    const auto joins = [&](Edge* edge) {
      const SlotId one = *comparedSlot(*edge->term->arguments[0]);
      const SlotId other = *comparedSlot(*edge->term->arguments[1]);
      if (!members.empty() && !members.contains(one) && !members.contains(other)) return false;
      members.insert({{one, edge->term->arguments[0]}, {other, edge->term->arguments[1]}});
      linked.insert(std::minmax(one, other));
      links.push_back(edge);
      return true;
    };
    while (std::erase_if(left, joins) > 0) {
    }

    std::set<std::size_t> inputs;
    for (const auto& [slot, column] : members) inputs.insert(inputOfSlot_.at(slot));
    if (members.size() > maxMembers || inputs.size() < members.size()) continue;
    for (const auto& [one, oneColumn] : members) {
      for (const auto& [other, otherColumn] : members) {
        if (one < other && !linked.contains({one, other}))
          links.push_back(&addEdge(makeComparison(Comparison::Equal, oneColumn, otherColumn)));
      }
    }
    for (Edge* edge : links) edge->equivalenceClass = number;
  }
}

// An OR over several inputs may imply a filter for each. The OR then drops fewer of the remaining
// rows.
void JoinGraph::addImpliedFilters() {
  for (Edge& edge : edges_) {
    if (!edge.term->as<expr::Or>() || edge.parts.size() < 2) continue;
    for (const std::size_t part : edge.parts) {
      NodePtr& input = inputs_[part];
      const ExprPtr implied = impliedBy(*edge.term, slotSetOf(*input));
      if (!implied) continue;
      edge.selectivity /= std::max(estimator_.selectivityOf(*implied, {&input, 1}), 1e-9);
      input = pushFilters(input, conjunctsOf(implied));
    }
  }
}

std::vector<std::size_t> JoinGraph::parts() const {
  std::vector<std::size_t> numbers;
  for (std::size_t part = 0; part < parts_.size(); ++part) {
    if (parts_[part]) numbers.push_back(part);
  }
  return numbers;
}

JoinGraph::Edges JoinGraph::edges() const {
  Edges remaining;
  for (const Edge& edge : edges_) {
    if (edge.term) remaining.push_back(&edge);
  }
  return remaining;
}

// Keeps one equality of each class. It prefers those that share their inputs with others, because
// together they may make up a key, and then those that the query itself has.
JoinGraph::Edges JoinGraph::withoutRedundant(Edges edges) {
  const Edges all = edges;
  const auto supportOf = [&](const Edge* edge) {
    return std::ranges::count(all, edge->equated, &Edge::equated);
  };
  std::erase_if(edges, [&](const Edge* edge) {
    if (!edge->equivalenceClass) return false;
    const Edge* best = nullptr;
    for (const Edge* rival : all) {
      if (rival->equivalenceClass == edge->equivalenceClass &&
          (!best || supportOf(rival) > supportOf(best)))
        best = rival;
    }
    return edge != best;
  });
  return edges;
}

double JoinGraph::selectivityOf(const Edges& edges) {
  if (edges.size() == 1) return edges.front()->selectivity;
  double selectivity = 1;
  std::map<std::pair<std::size_t, std::size_t>, Edges> keysOfInputs;
  for (const Edge* edge : withoutRedundant(edges)) {
    if (edge->equated) {
      keysOfInputs[*edge->equated].push_back(edge);
    } else {
      selectivity *= edge->selectivity;
    }
  }
  for (const auto& [inputs, keys] : keysOfInputs) {
    const auto [known, isNew] = selectivityOfKeys_.try_emplace(keys, keys.front()->selectivity);
    if (isNew && keys.size() > 1) {
      std::vector<ExprPtr> terms;
      for (const Edge* key : keys) terms.push_back(key->term);
      known->second =
          estimator_.selectivityOfKeys(terms, inputs_[inputs.first], inputs_[inputs.second]);
    }
    selectivity *= known->second;
  }
  return selectivity;
}

void JoinGraph::join(std::size_t one, std::size_t other) {
  const auto isWithin = [&](const Edge& edge) {
    return edge.term && edge.parts.size() == edge.parts.count(one);
  };
  Edges applied;
  for (Edge& edge : edges_) {
    if (edge.parts.erase(other) > 0) edge.parts.insert(one);
    if (isWithin(edge)) applied.push_back(&edge);
  }
  const double rows = std::clamp(rowsOf(one) * rowsOf(other) * selectivityOf(applied), 1.0, 1e30);
  std::vector<ExprPtr> terms;
  for (const Edge* edge : withoutRedundant(applied)) terms.push_back(edge->term);
  for (Edge& edge : edges_) {
    if (isWithin(edge)) edge.term = nullptr;
  }

  Join join = hints_;
  join.condition = makeAnd(std::move(terms));
  join.buildsLeft = rowsOf(one) < rowsOf(other);
  join.buildRows = std::min(rowsOf(one), rowsOf(other));
  join.left = parts_[one];
  join.right = std::exchange(parts_[other], nullptr);
  parts_[one] = makeNode(std::move(join));
  estimator_.setRows(parts_[one], rows);
}

}  // namespace bennu
