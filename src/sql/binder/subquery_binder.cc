// The part of ExpressionBinder that binds subqueries. A subquery becomes one or more joins and an
// expression over their results. An uncorrelated subquery can become an init plan instead.
#include <algorithm>

#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "sql/binder/aggregate_calls.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/query_binder.h"
#include "sql/binder/subquery_joins.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

using logical::makeNode;
using logical::NodePtr;
using logical::readOf;

ExprPtr whole(std::int64_t value) { return makeConstant(Value(value), TypeId::BigInt); }

std::vector<ExprPtr> readsOf(const BoundQuery& query) {
  std::vector<ExprPtr> reads;
  for (std::size_t i = 0; i < query.slots.size(); ++i)
    reads.push_back(readOf({query.slots[i], query.columns[i].type}, query.columns[i].label));
  return reads;
}

std::vector<ExprPtr> readsOf(const NodePtr& node) {
  std::vector<ExprPtr> reads;
  for (const Slot& slot : node->output) reads.push_back(readOf(slot));
  return reads;
}

// Returns one read of each of `slots` that `values` use.
std::vector<ExprPtr> readsAmong(std::span<const ExprPtr> values, std::set<SlotId> slots) {
  std::vector<ExprPtr> reads;
  for (const ExprPtr& value : values) {
    (void)rewrite(value, [&](const ExprPtr& part) -> ExprPtr {
      const auto* column = part->as<expr::Column>();
      if (column && slots.erase(column->slot) > 0) reads.push_back(part);
      return nullptr;
    });
  }
  return reads;
}

// Returns whether a subquery's projection should be evaluated in the outer query. It must compute
// something, and be small enough that nested subqueries cannot build a deep expression.
bool isWorthLifting(const logical::Project& project) {
  constexpr std::size_t maxNodes = 256;
  std::size_t nodes = 0;
  for (const Computed& output : project.outputs) nodes += output.expression->nodeCount;
  return nodes > project.outputs.size() && nodes <= maxNodes;
}

bool returnsOneRowExactly(const logical::Node& node) {
  if (const auto* aggregate = node.as<logical::Aggregate>()) return aggregate->keys.empty();
  const auto* values = node.as<logical::Values>();
  return values && values->rows.size() == 1;
}

bool returnsOneRowAtMost(const logical::Node& node) {
  if (returnsOneRowExactly(node)) return true;
  if (const auto* project = node.as<logical::Project>())
    return returnsOneRowAtMost(*project->input);
  if (const auto* filter = node.as<logical::Filter>()) return returnsOneRowAtMost(*filter->input);
  const auto* limit = node.as<logical::Limit>();
  const auto* count = limit && limit->limit ? limit->limit->as<expr::Constant>() : nullptr;
  return count && count->value.isIdenticalTo(Value(std::int64_t{1}));
}

// Builds the joins, init plans and expressions for the subqueries of a clause.
class Subqueries {
 public:
  Subqueries(BindContext& context, const Clause& clause, Position at)
      : context_(context), clause_(clause), typing_(context, at), at_(at) {}

  [[nodiscard]] static bool isUncorrelated(const NodePtr& rows) { return rows->outerSlots.empty(); }

  void add(SubqueryJoin subqueryJoin) const {
    if (!clause_.subqueryJoins)
      failAt(at_, ErrorCode::NotSupported, "{} cannot hold a subquery that depends on its row.",
             clause_.name);
    clause_.subqueryJoins->push_back(std::move(subqueryJoin));
  }

  // Evaluates a volatile value once for each outer row, and not for each row that it is compared
  // with. Any other value is returned unchanged.
  [[nodiscard]] ExprPtr evaluateOncePerRow(const ExprPtr& value) const {
    if (value->dependence != Dependence::Volatile) return value;
    const SlotId slot = context_.newSlot();
    add({.rows = logical::oneRow(), .condition = value, .mark = slot, .isVolatileValue = true});
    return readOf({slot, value->type}, describeExpr(*value));
  }

  // Returns the values of `reads` in the single row of `rows`, or NULLs if there is no row.
  [[nodiscard]] std::vector<ExprPtr> rowOf(NodePtr rows, std::vector<ExprPtr> reads) const {
    if (!isUncorrelated(rows)) {
      add({JoinKind::Left, std::move(rows)});
      return reads;
    }
    InitPlan initPlan{{std::move(rows)}, context_.parameterCount};
    for (ExprPtr& read : reads) {
      initPlan.row.slots.push_back(read->as<expr::Column>()->slot);
      read = makeExpr(expr::Parameter{context_.parameterCount++}, read->type);
    }
    context_.initPlans.push_back(std::move(initPlan));
    return reads;
  }

  // Returns the values of a scalar or row subquery. More than one row is an error only where a
  // value is used, so that a CASE can guard it. For the same reason, the expressions of the select
  // list are evaluated where the value is used.
  [[nodiscard]] std::vector<ExprPtr> scalar(const BoundQuery& query) const {
    const auto* project = query.root->as<logical::Project>();
    if (!project || !isWorthLifting(*project) || query.root->isVolatile)
      return soleRowOf(query.root, readsOf(query));

    std::vector<ExprPtr> values = readsOf(query);
    for (ExprPtr& value : values) value = logical::inlined(value, project->outputs);
    std::vector<ExprPtr> reads = readsAmong(values, logical::slotSetOf(*project->input));
    const bool mayBeEmpty = !returnsOneRowExactly(*project->input);
    NodePtr rows = project->input;
    if (mayBeEmpty) {
      const Computed isPresent{context_.newSlot(), makeBoolean(true)};
      rows = logical::extended(rows, {&isPresent, 1});
      reads.push_back(readOf({isPresent.slot, TypeId::Boolean}, "EXISTS(...)"));
    }
    if (reads.empty()) return values;

    const std::vector<ExprPtr> row = soleRowOf(rows, reads);
    std::vector<Computed> inputs;
    inputs.reserve(reads.size());
    for (std::size_t i = 0; i < reads.size(); ++i)
      inputs.push_back({reads[i]->as<expr::Column>()->slot, row[i]});
    for (ExprPtr& value : values) {
      value = typing_.settled(logical::inlined(value, inputs));
      if (mayBeEmpty) value = typing_.choose({row.back(), value, makeConstant({}, {})});
    }
    return values;
  }

  // Builds ARRAY(query). The keys of the query's ORDER BY order the elements.
  [[nodiscard]] ExprPtr array(const BoundQuery& query) const {
    if (query.slots.size() != 1)
      failAt(at_, ErrorCode::SubqueryColumns, "The subquery must give one column, and gives {}.",
             query.slots.size());
    const auto* limit = query.root->as<logical::Limit>();
    const auto* sort = (limit ? limit->input : query.root)->as<logical::Sort>();
    std::string directions;
    std::vector<ExprPtr> keys{nullptr};
    for (const SortKey& key : sort ? sort->keys : std::vector<SortKey>()) {
      directions += operators::sortDirection(key.isDescending, key.nullsLast);
      keys.push_back(readOf(logical::slotsOf({query.root, {key.slot}})[0]));
    }
    keys[0] = makeConstant(Value(directions), TypeId::Varchar);
    logical::Aggregate summary{sort && !limit ? sort->input : query.root};
    const ExprPtr elements =
        addAggregate(context_, summary, "ARRAY_AGG",
                     {readsOf(query)[0], typing_.call(operators::sortKey, std::move(keys))});
    return typing_.coalesce({rowOf(makeNode(std::move(summary)), {elements})[0],
                             makeConstant(Value(""), elements->type)});
  }

  [[nodiscard]] ExprPtr exists(const NodePtr& rows, const ExprPtr& condition = nullptr) const {
    if (isUncorrelated(rows) &&
        (!condition || logical::readsOnly(*condition, logical::slotSetOf(*rows)))) {
      logical::Aggregate summary{
          makeNode(logical::Limit{logical::filtered(rows, conjunctsOf(condition)), whole(1)})};
      const ExprPtr count = addAggregate(context_, summary, "COUNT", {});
      return typing_.compare(Comparison::Greater, rowOf(makeNode(std::move(summary)), {count})[0],
                             whole(0));
    }
    const SlotId mark = context_.newSlot();
    add({JoinKind::Mark, rows, condition, mark});
    return readOf({mark, TypeId::Boolean}, "EXISTS(...)");
  }

  // Builds `value comparison ANY (query)`. The minimum and maximum of the rows decide every
  // comparison except equality, and their counts decide whether a miss is NULL or FALSE.
  [[nodiscard]] ExprPtr anyValue(Comparison comparison, const ExprPtr& value,
                                 const BoundQuery& query) const {
    NodePtr rows = query.root;
    ExprPtr item = readsOf(query)[0];
    ExprPtr isFound;
    if (comparison == Comparison::Equal) {
      const auto shared = logical::materialize(context_.ids, {rows, query.slots});
      rows = logical::scanMaterialized(context_.ids, shared);
      isFound = exists(rows, typing_.compare(comparison, value, readsOf(rows)[0]));
      rows = logical::scanMaterialized(context_.ids, shared);
      item = readsOf(rows)[0];
    }

    // MIN and MAX compare bytes, so a type that sorts in another way goes by its key.
    std::vector<ExprPtr> sides{value, item};
    if (!isFound && typing_.hasOrderKey(item->type)) {
      typing_.makeComparable(sides);
      sides = {typing_.orderKey(sides[0]), typing_.orderKey(sides[1])};
      item = sides[1];
    }

    logical::Aggregate summary{rows};
    std::vector<ExprPtr> row{addAggregate(context_, summary, "COUNT", {}),
                             addAggregate(context_, summary, "COUNT", {item})};
    for (const char* extreme : {"MIN", "MAX"}) {
      if (!isFound) row.push_back(addAggregate(context_, summary, extreme, {item}));
    }
    row = rowOf(makeNode(std::move(summary)), std::move(row));
    if (!isFound)
      isFound = makeOr({typing_.compare(comparison, sides[0], row[2]),
                        typing_.compare(comparison, sides[0], row[3])});

    const ExprPtr meetsNull =
        makeOr({Typing::isNull(value), typing_.compare(Comparison::Less, row[1], row[0])});
    return decide(isFound,
                  makeAnd({typing_.compare(Comparison::Greater, row[0], whole(0)), meetsNull}));
  }

  // Builds ANY for a row value. Only the rows that contain a NULL, on either side, are compared
  // with all the rows of the other side.
  [[nodiscard]] ExprPtr anyRow(Comparison comparison, const std::vector<ExprPtr>& values,
                               const BoundQuery& query) const {
    const auto shared = logical::materialize(context_.ids, {query.root, query.slots});
    const auto hasNull = [](std::vector<ExprPtr> fields) {
      for (ExprPtr& field : fields) field = Typing::isNull(field);
      return makeOr(std::move(fields));
    };
    const auto testOn = [&](const NodePtr& rows) {
      return typing_.compareRows(comparison, values, readsOf(rows));
    };

    const std::array reads{logical::scanMaterialized(context_.ids, shared),
                           logical::scanMaterialized(context_.ids, shared),
                           logical::scanMaterialized(context_.ids, shared)};
    const ExprPtr isFound = exists(reads[0], testOn(reads[0]));
    return decide(
        isFound,
        makeOr({exists(reads[1], makeAnd({hasNull(values), Typing::isNull(testOn(reads[1]))})),
                exists(reads[2],
                       makeAnd({hasNull(readsOf(reads[2])), Typing::isNull(testOn(reads[2]))}))}));
  }

 private:
  // Works like rowOf(), but `rows` may have several rows, in which case using a value is an error.
  [[nodiscard]] std::vector<ExprPtr> soleRowOf(const NodePtr& rows,
                                               std::vector<ExprPtr> reads) const {
    if (returnsOneRowAtMost(*rows)) return rowOf(rows, std::move(reads));
    logical::Aggregate summary{isUncorrelated(rows) ? makeNode(logical::Limit{rows, whole(2)})
                                                    : rows};
    for (ExprPtr& read : reads) read = addAggregate(context_, summary, "MIN", {read});
    reads.push_back(addAggregate(context_, summary, "COUNT", {}));

    std::vector<ExprPtr> row = rowOf(makeNode(std::move(summary)), std::move(reads));
    const ExprPtr isOne = typing_.call(operators::isOneRow, {row.back()});
    row.pop_back();
    for (ExprPtr& value : row) value = typing_.choose({isOne, value, makeConstant({}, {})});
    return row;
  }

  [[nodiscard]] ExprPtr decide(const ExprPtr& isTrue, const ExprPtr& isUnknown) const {
    return typing_.choose(
        {isTrue, makeBoolean(true), isUnknown, makeConstant({}, {}), makeBoolean(false)});
  }

  BindContext& context_;
  const Clause& clause_;
  Typing typing_;
  Position at_;
};

BoundQuery bindInner(BindContext& context, const ast::Query& query, OuterScopes outerScopes,
                     Position at) {
  BoundQuery bound = bindQuery(context, query, outerScopes);
  for (ResultColumn& column : bound.columns) column.type = column.type.settled();
  if (!bound.root->outerRecursions.empty()) {
    failAt(at, ErrorCode::NotSupported,
           "A recursive query can name itself in FROM, but not in a subquery.");
  }
  return bound;
}

}  // namespace

std::vector<ExprPtr> ExpressionBinder::bindSubquery(const ast::Subquery& node, Position at) const {
  const BoundQuery query = bindInner(context_, *node.query, scope_.inside(clause_), at);
  const Subqueries subqueries(context_, clause_, at);
  if (node.isArray) return {subqueries.array(query)};
  return node.isExists ? std::vector{subqueries.exists(query.root)} : subqueries.scalar(query);
}

ExprPtr ExpressionBinder::bindExistsFilter(const ast::Subquery& node, JoinKind kind,
                                           Position at) const {
  const NodePtr rows = bindInner(context_, *node.query, scope_.inside(clause_), at).root;
  const Subqueries subqueries(context_, clause_, at);
  if (Subqueries::isUncorrelated(rows))
    return kind == JoinKind::Semi ? subqueries.exists(rows) : makeNot(subqueries.exists(rows));
  subqueries.add({kind, rows});
  return makeBoolean(true);
}

ExprPtr ExpressionBinder::bindAny(const ast::Any& node, const ast::Expression& whole,
                                  bool onlyKeepsRows) const {
  const Typing typing = typingAt(whole);
  if (!node.query)
    return typing.compareWithAny(node.comparison, bind(whole.arguments[0]),
                                 bind(whole.arguments[1]));

  std::vector<ExprPtr> values = bindFields(whole.arguments[0]);
  const BoundQuery query = bindInner(context_, *node.query, scope_.inside(clause_), whole.position);
  if (values.size() != query.slots.size()) {
    failAt(whole.position, ErrorCode::SubqueryColumns,
           "The subquery must give {} column{}, and gives {}.", values.size(),
           values.size() == 1 ? "" : "s", query.slots.size());
  }

  const Subqueries subqueries(context_, clause_, whole.position);
  for (ExprPtr& value : values) value = subqueries.evaluateOncePerRow(value);
  if (onlyKeepsRows && node.comparison == Comparison::Equal) {
    subqueries.add(
        {JoinKind::Semi, query.root, typing.compareRows(node.comparison, values, readsOf(query))});
    return makeBoolean(true);
  }
  return values.size() == 1 ? subqueries.anyValue(node.comparison, values[0], query)
                            : subqueries.anyRow(node.comparison, values, query);
}

}  // namespace bennu
