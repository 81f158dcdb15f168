#include "sql/optimizer/shared_queries.h"

#include <algorithm>
#include <map>

#include "sql/logical/logical_tree.h"
#include "sql/optimizer/filter_pushdown.h"
#include "sql/optimizer/sample_estimates.h"

namespace bennu {
namespace {

using namespace logical;

// One use of a WITH query, with the filter above it.
struct Reference {
  const MaterializedScan* read;
  std::vector<ExprPtr> terms;
};

NodePtr inlineQueryOf(const MaterializedScan& read) {
  Project renamed{read.alternative->definition.node};
  const std::vector<Slot> sources = slotsOf(read.alternative->definition);
  for (std::size_t i = 0; i < sources.size(); ++i)
    renamed.outputs.push_back({read.slots[i].id, readOf(sources[i])});
  return makeNode(std::move(renamed));
}

// Lists the undecided references of the queries that it is given, by the id of what they refer to.
class ReferenceFinder {
 public:
  std::map<std::uint32_t, std::vector<Reference>> references;

  void visit(const NodePtr& node, const ExprPtr& condition = nullptr) {
    if (!node->hasUndecidedScan) return;
    if (const auto* filter = node->as<Filter>()) return visit(filter->input, filter->condition);
    if (const auto* read = node->as<MaterializedScan>()) {
      if (read->alternative)
        return references[read->rows->id].push_back({read, conjunctsOf(condition)});
      if (visited_.insert(read->rows->id).second) visit(read->rows->definition.node);
    }
    Node::Kind kind = node->kind;
    forEachInput(kind, [&](const NodePtr& input) { visit(input); });
  }

 private:
  std::set<std::uint32_t> visited_;
};

// Applies one decision to all the references to a query.
class Decision {
 public:
  Decision(std::uint32_t id, bool shares) : id_(id), shares_(shares) {}

  NodePtr visit(const NodePtr& node) {
    if (!node->hasUndecidedScan) return node;
    Node::Kind kind = node->kind;
    forEachInput(kind, [&](NodePtr& input) { input = visit(input); });
    if (auto* read = std::get_if<MaterializedScan>(&kind)) {
      if (read->rows->id == id_ && !shares_) return inlineQueryOf(*read);
      if (read->rows->id == id_) read->alternative.reset();
      if (!read->alternative) read->rows = visit(*read->rows);
    }
    return makeNode(std::move(kind));
  }

 private:
  std::shared_ptr<const Materialized> visit(const Materialized& rows) {
    std::shared_ptr<const Materialized>& done = done_[rows.id];
    if (!done)
      done = std::make_shared<const Materialized>(
          Materialized{rows.id, {pushFilters(visit(rows.definition.node)), rows.definition.slots}});
    return done;
  }

  std::uint32_t id_;
  bool shares_;
  std::map<std::uint32_t, std::shared_ptr<const Materialized>> done_;
};

// Measures the work of a tree whose joins are not yet ordered. Joins mostly follow foreign keys, so
// they process the rows of their largest table that survive the filters on all the tables.
struct Work {
  double rows = 0;
  double fraction = 1;
};

Work workOf(const NodePtr& node, RowEstimator& estimator) {
  if (const auto* filter = node->as<Filter>()) {
    const Work work = workOf(filter->input, estimator);
    if (filter->input->as<Get>()) return {work.rows, estimator.rowsOf(node) / work.rows};
    return {work.rows, std::ranges::any_of(conjunctsOf(filter->condition),
                                           [](const ExprPtr& term) { return isKnownToFail(*term); })
                           ? 0
                           : work.fraction};
  }
  std::vector<Work> inputs;
  Node::Kind kind = node->kind;
  forEachInput(kind, [&](const NodePtr& input) { inputs.push_back(workOf(input, estimator)); });
  if (inputs.empty()) return {estimator.rowsOf(node)};
  if (const auto* join = node->as<Join>(); join && join->kind == JoinKind::Inner)
    return {std::max(inputs[0].rows, inputs[1].rows), inputs[0].fraction * inputs[1].fraction};
  Work total{0, 0};
  for (const Work& input : inputs)
    total = {total.rows + input.rows, total.fraction + input.rows * input.fraction};
  return {total.rows, total.fraction / total.rows};
}

bool hasAggregate(const Node& node) {
  bool isFound = node.as<Aggregate>() || node.as<MaterializedScan>();
  Node::Kind kind = node.kind;
  forEachInput(kind, [&](const NodePtr& input) { isFound = isFound || hasAggregate(*input); });
  return isFound;
}

bool paysToShare(std::span<const Reference> references, RowEstimator& estimator) {
  // Below this many rows, either way is quick, and a join's lookups can reach only an inlined
  // query.
  constexpr double leastRows = 10'000;
  if (references.size() < 2) return false;
  const Work once = workOf(pushFilters(references.front().read->rows->definition.node), estimator);
  // A query that keeps many of its rows gains more from the filters of the joins that it is in.
  constexpr double fewRowsKept = 0.05;
  if (once.fraction > fewRowsKept && !hasAggregate(*references.front().read->rows->definition.node))
    return false;
  double apart = 0;
  for (const auto& [read, terms] : references)
    apart += workOf(pushFilters(inlineQueryOf(*read), terms), estimator).fraction;
  return once.rows > leastRows && apart > 1.1 * once.fraction;
}

}  // namespace

Union shareCommonTables(Union queries, RowEstimator& estimator) {
  // A query's id is above those of the queries that it reads, so each is decided before them.
  while (true) {
    ReferenceFinder finder;
    for (Columns& query : queries.inputs) {
      if (!query.node) continue;
      query.node = pushFilters(query.node);
      finder.visit(query.node);
    }
    if (finder.references.empty()) return queries;

    const auto& [id, references] = *finder.references.rbegin();
    const bool shares = paysToShare(references, estimator);
    std::vector<std::size_t> unused;
    for (const Reference& reference : references) {
      const InlineQuery& own = *reference.read->alternative;
      if (!shares || own.definition.node == reference.read->rows->definition.node) continue;
      for (std::size_t plan = own.firstInitPlan; plan < own.endInitPlan; ++plan)
        unused.push_back(plan);
    }
    Decision decision(id, shares);
    for (Columns& query : queries.inputs) {
      if (query.node) query.node = decision.visit(query.node);
    }
    for (const std::size_t plan : unused) queries.inputs[plan + 1].node = nullptr;
  }
}

}  // namespace bennu
