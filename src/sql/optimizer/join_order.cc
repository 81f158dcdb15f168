#include "sql/optimizer/join_order.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "sql/logical/logical_tree.h"
#include "sql/optimizer/join_graph.h"
#include "sql/optimizer/predicates.h"

namespace bennu {
namespace {

using namespace logical;

// The search takes a time of 3 to the power of the number of parts.
constexpr std::size_t maxPartsSearched = 10;

// The unit is the cost of one probe.
double costOfJoin(double one, double other, double result) {
  constexpr double rowsInCache = 50'000;
  const double build = std::min(one, other);
  return build * (build > rowsInCache ? 6 : 3) + std::max(one, other) + result;
}

// Joins the connected pair that produces the fewest rows, or else the two smallest parts.
void joinBestPair(JoinGraph& graph) {
  std::map<std::pair<std::size_t, std::size_t>, JoinGraph::Edges> edgesOfPair;
  for (const JoinGraph::Edge* edge : graph.edges()) {
    if (edge->parts.size() == 2)
      edgesOfPair[{*edge->parts.begin(), *edge->parts.rbegin()}].push_back(edge);
  }
  std::vector<std::size_t> parts = graph.parts();
  std::ranges::stable_sort(parts, {}, [&](std::size_t part) { return graph.rowsOf(part); });
  std::pair best(parts[0], parts[1]);
  double fewest = INFINITY;
  for (const auto& [pair, edges] : edgesOfPair) {
    const double rows =
        graph.rowsOf(pair.first) * graph.rowsOf(pair.second) * graph.selectivityOf(edges);
    if (rows < fewest) std::tie(best, fewest) = std::pair(pair, rows);
  }
  graph.join(best.first, best.second);
}

// Finds the best tree for each connected set of parts, from those for its subsets.
class JoinSearch {
 public:
  explicit JoinSearch(JoinGraph& graph)
      : graph_(graph), parts_(graph.parts()), trees_(std::size_t{1} << parts_.size()) {
    for (const JoinGraph::Edge* edge : graph.edges()) {
      Set& set = edges_.emplace_back(edge, 0).second;
      for (const std::size_t part : edge->parts)
        set |= 1U << (std::ranges::find(parts_, part) - parts_.begin());
    }
    for (Set set = 1; set < trees_.size(); ++set)
      std::has_single_bit(set) ? addPart(set) : addJoin(set);
  }

  // Makes the joins of each largest connected set. Only cross joins are left afterwards.
  void joinConnectedParts() {
    for (Set left = static_cast<Set>(trees_.size() - 1); left != 0;) {
      Set largest = 0;
      for (Set set = left; set != 0; set = (set - 1) & left) {
        if (trees_[set].isConnected() && std::popcount(set) > std::popcount(largest)) largest = set;
      }
      build(largest);
      left &= ~largest;
    }
  }

 private:
  using Set = std::uint32_t;

  struct Tree {
    double cost = INFINITY;
    double rows = 0;
    Set left = 0;
    Set neighbours = 0;  // The parts that a predicate over two parts links to this set.

    [[nodiscard]] bool isConnected() const { return rows > 0; }
  };

  void addPart(Set set) {
    trees_[set] = {0, graph_.rowsOf(parts_[std::countr_zero(set)])};
    for (const auto& [edge, parts] : edges_) {
      if (std::popcount(parts) == 2 && (parts & set) != 0) trees_[set].neighbours |= parts;
    }
  }

  void addJoin(Set set) {
    Tree& best = trees_[set];
    const Set first = set & -set;
    for (Set right = set - first; right != 0; right = (right - 1) & (set - first)) {
      const Tree& one = trees_[set - right];
      const Tree& other = trees_[right];
      if ((one.neighbours & right) == 0 || !other.isConnected()) continue;
      if (!best.isConnected())
        best.rows =
            std::clamp(one.rows * other.rows * selectivityBetween(set - right, right), 1.0, 1e30);
      const double cost = one.cost + other.cost + costOfJoin(one.rows, other.rows, best.rows);
      if (cost < best.cost)
        best = {cost, best.rows, set - right, one.neighbours | other.neighbours};
    }
  }

  double selectivityBetween(Set left, Set right) {
    JoinGraph::Edges between;
    for (const auto& [edge, parts] : edges_) {
      if ((parts & ~(left | right)) == 0 && (parts & left) != 0 && (parts & right) != 0)
        between.push_back(edge);
    }
    return graph_.selectivityOf(between);
  }

  // Returns the number of the part that results.
  std::size_t build(Set set) {
    if (std::has_single_bit(set)) return parts_[std::countr_zero(set)];
    const std::size_t left = build(trees_[set].left);
    graph_.join(left, build(set - trees_[set].left));
    return left;
  }

  JoinGraph& graph_;
  std::vector<std::size_t> parts_;
  std::vector<std::pair<const JoinGraph::Edge*, Set>> edges_;
  std::vector<Tree> trees_;
};

NodePtr joinAll(JoinGraph& graph) {
  while (graph.parts().size() > maxPartsSearched) joinBestPair(graph);
  if (graph.parts().size() > 2) JoinSearch(graph).joinConnectedParts();
  if (const std::vector<std::size_t> pair = graph.parts(); pair.size() == 2)
    graph.join(pair[0], pair[1]);
  while (graph.parts().size() > 1) joinBestPair(graph);
  return graph.nodeOf(graph.parts().front());
}

}  // namespace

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

NodePtr orderJoins(const NodePtr& node, RowEstimator& estimator) {
  if (node->depth == 1) return node;
  if (const auto* join = node->as<Join>(); join && join->kind == JoinKind::Inner) {
    JoinGraph graph(node, estimator,
                    [&](const NodePtr& input) { return orderJoins(input, estimator); });
    return joinAll(graph);
  }
  Node::Kind kind = node->kind;
  forEachInput(kind, [&](NodePtr& input) { input = orderJoins(input, estimator); });
  if (auto* join = std::get_if<Join>(&kind)) chooseBuildSide(*join, estimator);
  return makeNode(std::move(kind));
}

}  // namespace bennu
