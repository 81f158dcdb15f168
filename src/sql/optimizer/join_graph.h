#pragma once

#include <deque>
#include <map>
#include <set>
#include <vector>

#include "sql/logical/logical.h"
#include "sql/optimizer/row_estimator.h"

namespace bennu {

// A group of adjacent inner joins, flattened into its inputs and the predicates that connect them.
// The caller chooses the order in which to join its parts, until one is left.
class JoinGraph {
 public:
  // A predicate over several parts.
  struct Edge {
    ExprPtr term;
    std::set<std::size_t> parts;
    double selectivity = 1;
    // For an equality of two inputs, their numbers.
    std::optional<std::pair<std::size_t, std::size_t>> equated;
    // Equalities that link the same columns share a class, and a join needs only one of each class.
    std::optional<std::size_t> equivalenceClass;
  };
  using Edges = std::vector<const Edge*>;

  // `prepare` is applied to each input, after the filters that the predicates imply for it.
  JoinGraph(const logical::NodePtr& root, RowEstimator& estimator,
            const std::function<logical::NodePtr(const logical::NodePtr&)>& prepare);

  // Returns the numbers of the parts that remain.
  [[nodiscard]] std::vector<std::size_t> parts() const;
  [[nodiscard]] const logical::NodePtr& nodeOf(std::size_t part) const { return parts_[part]; }
  [[nodiscard]] double rowsOf(std::size_t part) const { return estimator_.rowsOf(parts_[part]); }
  // Returns the predicates that no join has applied yet.
  [[nodiscard]] Edges edges() const;
  // Returns the fraction of pairs that a join on `edges` keeps.
  [[nodiscard]] double selectivityOf(const Edges& edges);

  // Replaces two parts with their join, which takes the number of the first.
  void join(std::size_t one, std::size_t other);

 private:
  void collect(const logical::NodePtr& node, std::vector<ExprPtr>& terms);
  Edge& addEdge(const ExprPtr& term);
  void addImpliedEqualities();
  void addImpliedFilters();
  [[nodiscard]] static Edges withoutRedundant(Edges edges);

  RowEstimator& estimator_;
  std::vector<logical::NodePtr> inputs_;
  // An entry becomes null once it has been joined into another.
  std::vector<logical::NodePtr> parts_;
  std::map<SlotId, std::size_t> inputOfSlot_;
  std::deque<Edge> edges_;  // An edge's term becomes null once it has been applied.
  std::map<Edges, double> selectivityOfKeys_;
  logical::Join hints_;
};

}  // namespace bennu
