#include "sql/optimizer/decorrelation.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/functions/operator_names.h"
#include "base/types/representation.h"
#include "sql/binder/typing.h"
#include "sql/logical/logical_tree.h"
#include "sql/optimizer/filter_pushdown.h"

namespace bennu {
namespace {

using namespace logical;

// A node that has been rewritten to run for a whole domain at once. The `domain` slots say which
// row of the domain each output row belongs to.
struct Widened {
  NodePtr node;
  std::vector<Slot> domain;
};

// Returns whether the tree reads one table, with nothing that must be computed just once.
bool isSimpleRead(const Node& node) {
  if (node.as<Get>()) return true;
  if (node.isVolatile || (node.as<Limit>() && node.as<Limit>()->locking)) return false;
  return std::visit(
      []<typename Kind>(const Kind& kind) {
        if constexpr (requires { kind.input; } && !std::same_as<Kind, Apply> &&
                      !std::same_as<Kind, Unnest>)
          return isSimpleRead(*kind.input);
        return false;
      },
      node.kind);
}

bool isSorted(const Node& node) {
  const auto* project = node.as<Project>();
  return project ? isSorted(*project->input) : node.as<Sort>() != nullptr;
}

// Restores the form that the binder gives to comparisons, which is the one that yields keys.
ExprPtr withFixedOperandsLast(const ExprPtr& expression) {
  return rewrite(expression, [](const ExprPtr& part) -> ExprPtr {
    const auto* compare = part->as<expr::Compare>();
    if (!compare || !part->arguments[0]->isFixed() || part->arguments[1]->isFixed()) return nullptr;
    return makeComparison(mirrored(compare->comparison), part->arguments[1], part->arguments[0]);
  });
}

// Returns a tree that reads parameters in place of `outerSlots`, and adds their values to `apply`.
NodePtr parameterized(const NodePtr& node, const std::set<SlotId>& outerSlots, Apply& apply) {
  const auto replace = [&](const ExprPtr& part) -> ExprPtr {
    const auto* column = part->as<expr::Column>();
    if (!column || !outerSlots.contains(column->slot)) return nullptr;
    const std::size_t position =
        std::ranges::find(apply.arguments, part->soleSlot, &Expr::soleSlot) -
        apply.arguments.begin();
    if (position == apply.arguments.size()) apply.arguments.push_back(part);
    return makeExpr(expr::Parameter{apply.firstParameter + position}, part->type);
  };
  Node::Kind kind = node->kind;
  forEachInput(kind, [&](NodePtr& input) { input = parameterized(input, outerSlots, apply); });
  forEachExpression(kind, [&](ExprPtr& expression) {
    expression = withFixedOperandsLast(rewrite(expression, replace));
  });
  return makeNode(std::move(kind));
}

// Rewrites the right side of one dependent join so that it reads the domain and not the outer
// slots.
class Unnester {
 public:
  // `outer` lists the slots of `outerRows` that the subquery reads.
  Unnester(BindContext& context, std::shared_ptr<const Materialized> outerRows,
           std::vector<Slot> outer, const ApplyTest& shouldApply)
      : context_(context),
        shouldApply_(shouldApply),
        typing_(context, {}),
        outerRows_(std::move(outerRows)),
        outer_(std::move(outer)) {
    for (const Slot& slot : outer_) outerSet_.insert(slot.id);
  }

  Widened widen(const NodePtr& node) {
    if (std::optional<Widened> applied = tryToApply(node)) return std::move(*applied);
    if (isAffected(*node))
      return std::visit([&](const auto& kind) { return this->widenKind(kind); }, node->kind);
    const Widened domain = readDomain();
    return {makeNode(Join{JoinKind::Inner, domain.node, node}), domain.domain};
  }

  // Returns `condition` together with a null-safe equality between each pair of slots.
  [[nodiscard]] ExprPtr matching(std::span<const Slot> one, std::span<const Slot> other,
                                 const ExprPtr& condition = nullptr) const {
    std::vector<ExprPtr> terms = conjunctsOf(condition);
    for (std::size_t i = 0; i < one.size(); ++i)
      terms.push_back(typing_.same(readOf(one[i]), readOf(other[i])));
    return makeAnd(std::move(terms));
  }

 private:
  [[nodiscard]] bool isAffected(const Node& node) const {
    return dependsOn(node, outerSet_) || std::ranges::any_of(node.outerRecursions, [&](auto id) {
             return recursions_.contains(id);
           });
  }

  std::optional<Widened> tryToApply(const NodePtr& node) {
    const bool reducesRows = node->as<Limit>() || node->as<Aggregate>();
    if (!reducesRows || !isAffected(*node) || !isSimpleRead(*node)) return std::nullopt;
    const Widened domain = readDomain();
    Apply apply{.input = domain.node, .firstParameter = context_.parameterCount};
    apply.subquery = pushFilters(parameterized(node, node->outerSlots, apply));
    if (!shouldApply_(apply)) return std::nullopt;
    context_.parameterCount += apply.arguments.size();
    return finish(std::move(apply), domain.domain);
  }

  Widened readDomain() {
    const NodePtr rows = scanMaterialized(context_.ids, outerRows_);
    const std::vector<SlotId>& original = outerRows_->definition.slots;
    std::vector<Slot> domain;
    for (const Slot& slot : outer_)
      domain.push_back(rows->output[std::ranges::find(original, slot.id) - original.begin()]);
    return {distinctRows({rows, idsOf(domain)}), domain};
  }

  // Builds the node, with its expressions reading `domain` in place of the outer slots.
  [[nodiscard]] Widened finish(Node::Kind kind, const std::vector<Slot>& domain) const {
    std::vector<Computed> renamed;
    for (std::size_t i = 0; i < outer_.size(); ++i)
      renamed.push_back({outer_[i].id, readOf(domain[i])});
    forEachExpression(kind,
                      [&](ExprPtr& expression) { expression = inlined(expression, renamed); });
    return {makeNode(std::move(kind)), domain};
  }

  std::vector<Slot> widenInput(NodePtr& input) {
    Widened widened = widen(input);
    input = widened.node;
    return widened.domain;
  }

  void widenColumns(Columns& columns) {
    for (const Slot& slot : widenInput(columns.node)) columns.slots.push_back(slot.id);
  }

  std::vector<Slot> addDomainTo(std::vector<Slot>& slots) {
    std::vector<Slot> domain = freshSlots(context_.ids, outer_);
    slots.insert(slots.end(), domain.begin(), domain.end());
    return domain;
  }

  // These nodes read no outer slot, so widen() never calls these two overloads.
  static Widened widenKind(const Get& /*get*/) { return {}; }
  static Widened widenKind(const Values& /*values*/) { return {}; }

  Widened widenKind(Filter filter) {
    const std::vector<Slot> domain = widenInput(filter.input);
    return finish(std::move(filter), domain);
  }

  Widened widenKind(Apply apply) {
    const std::vector<Slot> domain = widenInput(apply.input);
    return finish(std::move(apply), domain);
  }

  Widened widenKind(Unnest unnest) {
    const std::vector<Slot> domain = widenInput(unnest.input);
    return finish(std::move(unnest), domain);
  }

  Widened widenKind(Project project) {
    const std::vector<Slot> domain = widenInput(project.input);
    for (const Slot& slot : domain) project.outputs.push_back({slot.id, readOf(slot)});
    return finish(std::move(project), domain);
  }

  // An aggregate above the sort, such as ARRAY_AGG, may observe the order.
  Widened widenKind(Sort sort) {
    const std::vector<Slot> domain = widenInput(sort.input);
    return finish(std::move(sort), domain);
  }

  Widened widenKind(Aggregate aggregate) {
    const bool hasKeys = !aggregate.keys.empty();
    const std::vector<Slot> domain = widenInput(aggregate.input);
    for (const Slot& slot : domain) aggregate.keys.push_back({slot.id, readOf(slot)});
    if (hasKeys) return finish(std::move(aggregate), domain);

    // An aggregate without keys returns a row even for empty input, and its counts are then zero.
    std::vector<Computed> counts;
    for (AggregateCall& call : aggregate.calls) {
      if (!call.function->isCount) continue;
      const SlotId result = std::exchange(call.slot, context_.newSlot());
      counts.push_back(
          {result, typing_.coalesce({readOf({call.slot, TypeId::BigInt}),
                                     makeConstant(Value(std::int64_t{0}), TypeId::BigInt)})});
    }
    const Widened all = readDomain();
    const NodePtr groups = finish(std::move(aggregate), domain).node;
    return {extended(makeNode(Join{JoinKind::Left, all.node, groups, matching(all.domain, domain)}),
                     counts),
            all.domain};
  }

  Widened widenKind(const Limit& limit) {
    if (limit.locking)
      fail(ErrorCode::NotSupported, "A subquery that reads the outer row cannot lock rows.");
    if (const auto* project = limit.input->as<Project>(); project && isSorted(*project->input))
      return widen(makeNode(
          Project{makeNode(Limit{project->input, limit.limit, limit.offset}), project->outputs}));
    const auto* sort = limit.input->as<Sort>();
    const Widened input = widen(sort ? sort->input : limit.input);
    const Slot number{context_.newSlot(), TypeId::BigInt};
    const NodePtr rows = numbered(input.node, idsOf(input.domain),
                                  sort ? sort->keys : std::vector<SortKey>(), number.id);

    const auto orElse = [&](const ExprPtr& count, std::int64_t absent) {
      ExprPtr otherwise = makeConstant(Value(absent), TypeId::BigInt);
      if (!count) return otherwise;
      return typing_.choose({typing_.compare(Comparison::GreaterOrEqual, count,
                                             makeConstant(Value(std::int64_t{0}), TypeId::BigInt)),
                             count, otherwise});
    };
    const ExprPtr position =
        typing_.call("-", {readOf(number, "ROW_NUMBER()"), orElse(limit.offset, 0)});
    return {filtered(rows, {typing_.compare(Comparison::Greater, position, orElse(nullptr, 0)),
                            typing_.compare(Comparison::LessOrEqual, position,
                                            orElse(limit.limit, INT64_MAX))}),
            input.domain};
  }

  Widened widenKind(Window window) {
    const std::vector<Slot> domain = widenInput(window.input);
    for (const Slot& slot : domain)
      window.partition.push_back({.slot = slot.id, .name = "THE OUTER ROW"});
    return finish(std::move(window), domain);
  }

  Widened widenKind(Union all) {
    for (Columns& input : all.inputs) widenColumns(input);
    const std::vector<Slot> domain = addDomainTo(all.slots);
    return finish(std::move(all), domain);
  }

  Widened widenKind(Join join) {
    if (join.kind == JoinKind::Inner && !isAffected(*join.left) && isAffected(*join.right))
      std::swap(join.left, join.right);
    const std::vector<Slot> left = widenInput(join.left);
    if (join.kind != JoinKind::Full && !isAffected(*join.right))
      return finish(std::move(join), left);

    const std::vector<Slot> right = widenInput(join.right);
    join.condition = matching(left, right, join.condition);
    if (join.kind != JoinKind::Full) return finish(std::move(join), left);

    const std::vector<Slot> domain = freshSlots(context_.ids, outer_);
    std::vector<Computed> either;
    for (std::size_t i = 0; i < domain.size(); ++i)
      either.push_back({domain[i].id, typing_.coalesce({readOf(left[i]), readOf(right[i])})});
    return {extended(finish(std::move(join), left).node, either), domain};
  }

  Widened widenKind(MaterializedScan read) {
    std::shared_ptr<const Materialized>& widened = shared_[read.rows->id];
    if (!widened) {
      Columns definition = read.rows->definition;
      widenColumns(definition);
      widened = materialize(context_.ids, std::move(definition));
    }
    read.rows = widened;
    const std::vector<Slot> domain = addDomainTo(read.slots);
    return finish(std::move(read), domain);
  }

  Widened widenKind(Recursive recursive) {
    const std::uint32_t id = context_.ids.newSubtreeId();
    recursions_[std::exchange(recursive.id, id)] = id;
    widenColumns(recursive.anchor);
    widenColumns(recursive.step);
    const std::vector<Slot> domain = addDomainTo(recursive.slots);
    return finish(std::move(recursive), domain);
  }

  Widened widenKind(WorkTableScan workTable) {
    workTable.id = recursions_.at(workTable.id);
    const std::vector<Slot> domain = addDomainTo(workTable.slots);
    return finish(std::move(workTable), domain);
  }

  static Widened widenKind(const SuppliedRows& /*supplied*/) { return {}; }

  BindContext& context_;
  const ApplyTest& shouldApply_;
  Typing typing_;
  std::shared_ptr<const Materialized> outerRows_;
  std::vector<Slot> outer_;
  std::set<SlotId> outerSet_;
  // The materialized subqueries and recursive queries that have been widened, by their old ids.
  std::map<std::uint32_t, std::shared_ptr<const Materialized>> shared_;
  std::map<std::uint32_t, std::uint32_t> recursions_;
};

class Decorrelator {
 public:
  Decorrelator(BindContext& context, const ApplyTest& shouldApply)
      : context_(context), shouldApply_(shouldApply) {}

  // Works from the bottom up, so that a subquery has no dependent join of its own left when it is
  // widened.
  NodePtr visit(const NodePtr& node) {
    if (!node->hasDependentJoin) return node;
    Node::Kind kind = node->kind;
    forEachInput(kind, [&](NodePtr& input) { input = visit(input); });
    if (auto* read = std::get_if<MaterializedScan>(&kind)) read->rows = visit(*read->rows);
    if (auto* join = std::get_if<Join>(&kind); join && isDependent(*join)) unnest(*join);
    return makeNode(std::move(kind));
  }

 private:
  std::shared_ptr<const Materialized> visit(const Materialized& rows) {
    std::shared_ptr<const Materialized>& done = shared_[rows.id];
    if (!done)
      done = materialize(context_.ids,
                         {visit(pushFilters(rows.definition.node)), rows.definition.slots});
    return done;
  }

  // Returns the slots of the left side that decide the result of the right side, and adds to the
  // left side those that it lacks. The right side runs once for rows that are equal in these slots.
  std::vector<Slot> addDomain(Join& join) {
    std::vector<Slot> domain;
    std::vector<Computed> representations;
    for (const Slot& slot : join.left->output) {
      if (!join.right->outerSlots.contains(slot.id)) continue;
      domain.push_back(slot);
      if (!hasSeveralRepresentations(slot.type)) continue;
      domain.push_back({context_.newSlot(), TypeId::BigInt});
      representations.push_back(
          {domain.back().id, Typing(context_, {}).call(operators::representation, {readOf(slot)})});
    }
    join.left = extended(join.left, representations);
    if (join.right->isVolatile) {
      domain.push_back({context_.newSlot(), TypeId::BigInt});
      join.left = numbered(join.left, {}, {}, domain.back().id);
    }
    return domain;
  }

  void unnest(Join& join) {
    const std::vector<Slot> outer = addDomain(join);
    const std::shared_ptr<const Materialized> outerRows =
        materialize(context_.ids, allColumnsOf(join.left));
    Unnester unnester(context_, outerRows, outer, shouldApply_);
    const Widened rows = unnester.widen(join.right);
    join.left = makeNode(MaterializedScan{outerRows, join.left->output});
    join.right = rows.node;
    join.condition = unnester.matching(outer, rows.domain, join.condition);
  }

  BindContext& context_;
  const ApplyTest& shouldApply_;
  std::map<std::uint32_t, std::shared_ptr<const Materialized>> shared_;
};

}  // namespace

NodePtr decorrelate(BindContext& context, const NodePtr& root, const ApplyTest& shouldApply) {
  return Decorrelator(context, shouldApply).visit(root);
}

}  // namespace bennu
