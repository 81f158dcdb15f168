// The part of ExpressionBinder that binds aggregates.
#include <fmt/ranges.h>
#include <algorithm>

#include "base/common/postgres_states.h"
#include "base/expr/expr_text.h"
#include "base/functions/operator_names.h"
#include "sql/binder/aggregate_calls.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/user_calls.h"
#include "sql/logical/logical_tree.h"

namespace bennu {
namespace {

bool isSameCall(const AggregateCall& left, const AggregateCall& right) {
  return left.function == right.function && left.isDistinct == right.isDistinct &&
         areSameExprs(left.arguments, right.arguments);
}

void checkForm(const AggregateFunction& function, const ast::Call& node,
               const ast::Expression& whole) {
  if (node.isOrdered != function.isOrdered) {
    failAt(whole.position, ErrorCode::Syntax, "{} {} WITHIN GROUP (ORDER BY ...).", node.name,
           function.isOrdered ? "needs" : "takes no");
  }
  const std::size_t count =
      whole.arguments.size() - node.isOrdered - node.hasFilter - node.order.size();
  if (node.hasStar ? function.name != "COUNT" : count != function.argumentCount) {
    failAt(whole.position, ErrorCode::FunctionNotFound, "{} takes {} argument{}{}.", node.name,
           function.argumentCount, function.argumentCount == 1 ? "" : "s",
           node.hasStar ? ", not *" : "");
  }
}

// Returns whether any name in `expression` is a column of `scope` or an alias visible in `clause`.
bool namesColumnOf(const ast::Expression& expression, const Scope& scope, const Clause& clause) {
  if (const auto* name = expression.as<ast::ColumnName>()) {
    const auto isAlias = [&](const SelectedItem& item) {
      return item.hasAlias && name->qualifiers.empty() && item.column.label == name->name.text;
    };
    return scope.has(*name) || std::ranges::any_of(clause.aliases, isAlias);
  }
  return std::ranges::any_of(expression.arguments, [&](const ast::Expression& argument) {
    return namesColumnOf(argument, scope, clause);
  });
}

// Finds the enclosing query that an aggregate belongs to. By the SQL standard, that is the nearest
// query whose columns it names. Returns null if the aggregate belongs to the query that it is in.
const OuterScopes* outerOwnerOf(const ast::Expression& call, const Scope& scope,
                                const Clause& clause) {
  if (!scope.outerScopes().outer || call.holdsSubquery() || namesColumnOf(call, scope, clause))
    return nullptr;
  for (const OuterScopes* level = &scope.outerScopes(); level->outer;
       level = &level->outer->outerScopes()) {
    if (namesColumnOf(call, *level->outer, {})) return level;
  }
  return nullptr;
}

bool readsOnlyOuterColumns(const AggregateCall& call, const Scope& scope) {
  bool readsOuter = false;
  bool readsOwn = false;
  for (const ExprPtr& argument : call.arguments) {
    forEachColumn(*argument, [&](const expr::Column& column) {
      (scope.isOuter(column.slot) ? readsOuter : readsOwn) = true;
    });
  }
  return readsOuter && !readsOwn;
}

}  // namespace

// Removes the keys of ORDER BY and the condition of FILTER from the arguments of a collecting
// aggregate, and returns its sort key.
ExprPtr ExpressionBinder::takeSortKey(const ast::Call& node, std::vector<ExprPtr>& arguments,
                                      Position at) const {
  const Typing typing(context_, at);
  std::vector<ExprPtr> conditions;
  if (node.hasFilter) conditions.push_back(typing.condition(arguments.back(), "FILTER"));
  if (node.name == "STRING_AGG") conditions.push_back(makeNot(Typing::isNull(arguments[0])));
  const std::size_t count = arguments.size() - node.hasFilter - node.order.size();
  std::string directions;
  std::vector<ExprPtr> keys{nullptr};
  for (std::size_t i = 0; i < node.order.size(); ++i) {
    if (node.isDistinct && !containsExpr(std::span(arguments).first(count), *arguments[count + i]))
      failAs(states::invalidColumnReference, at, ErrorCode::OrderByNotInDistinct,
             "With DISTINCT, an aggregate can be ordered only by its arguments.");
    directions += operators::sortDirection(node.order[i].isDescending, node.order[i].nullsLast);
    keys.push_back(typing.orderKey(arguments[count + i]));
  }
  arguments.resize(count);
  for (std::size_t i = 0; node.isDistinct && i < count; ++i) {
    directions += operators::sortDirection(/*isDescending=*/false, /*nullsLast=*/true);
    keys.push_back(typing.orderKey(arguments[i]));
  }
  keys[0] = makeConstant(Value(node.isDistinct ? directions + operators::distinctMark : directions),
                         TypeId::Varchar);
  return typing.choose({makeAnd(std::move(conditions)),
                        typing.call(operators::sortKey, std::move(keys)), makeConstant({}, {})});
}

AggregateCall ExpressionBinder::makeAggregateCall(const AggregateFunction& function,
                                                  const ast::Call& node,
                                                  const ast::Expression& whole) const {
  checkForm(function, node, whole);
  const Typing typing = typingAt(whole);
  std::vector<ExprPtr> arguments = bindAll(whole.arguments);
  if (function.takesOrder) {
    const ExprPtr key = takeSortKey(node, arguments, whole.position);
    for (ExprPtr& argument : arguments) argument = typing.inForm(argument, function.argumentForm);
    arguments.push_back(key);
    return callAggregate(function, std::move(arguments), whole.position);
  }
  // The order of the rows changes the result of no other built-in aggregate.
  if (!node.order.empty() && !function.parameters.empty())
    failAt(whole.position, ErrorCode::NotSupported, "{} takes no ORDER BY.", node.name);
  const auto firstKey =
      arguments.begin() + (node.hasStar ? 0 : static_cast<std::ptrdiff_t>(function.argumentCount));
  arguments.erase(firstKey, firstKey + std::ssize(node.order));
  if (function.parameters.empty() && !arguments.empty() && !node.hasStar)
    arguments[0] = function.constantArgument == 0 && arguments[0]->type.isUnknown()
                       ? typing.widen(arguments[0], TypeId::Double)
                       : typing.settled(arguments[0]);
  // In PostgreSQL, the sum of BIGINTs is a NUMERIC, and so cannot overflow.
  if (context_.isPostgres() && function.name == "SUM" && arguments[0]->type.id == TypeId::BigInt)
    arguments[0] = typing.widen(arguments[0], TypeId::Decimal);
  if (!function.parameters.empty()) {
    if (node.hasFilter)
      failAt(whole.position, ErrorCode::NotSupported, "{} takes no FILTER. Pass it a CASE.",
             node.name);
    fitArguments(context_, node.name, function.parameters, arguments, whole.position);
  }
  // Every built-in aggregate ignores NULLs, so FILTER only has to make the argument NULL.
  if (node.hasFilter) {
    const ExprPtr condition = arguments.back();
    arguments.pop_back();
    if (arguments.empty()) arguments.push_back(makeBoolean(true));
    arguments.back() = typing.choose({condition, arguments.back(), makeConstant({}, {})});
  }
  if (function.constantArgument && !arguments[*function.constantArgument]->isFixed()) {
    failAt(whole.position, ErrorCode::ValueNotConstant, "Argument {} of {} must be constant.",
           *function.constantArgument + 1, node.name);
  }
  if (function.comparesWithOrder) {
    typing.makeComparable(arguments);
    const DataType type = *widerType(arguments[0]->type, arguments[1]->type);
    for (ExprPtr& argument : arguments) argument = typing.cast(argument, type);
  }
  const bool isDistinct =
      (node.isDistinct && !function.ignoresDuplicates) || function.impliesDistinct;
  if (!arguments.empty() && (isDistinct || function.isOrdered || function.ignoresDuplicates))
    typing.requireComparable(arguments.back()->type);
  if (function.isOrdered)
    arguments.push_back(makeConstant(Value::boolean(node.isDescending), TypeId::Boolean));

  AggregateCall call = callAggregate(function, std::move(arguments), whole.position);
  call.isDistinct = isDistinct;
  return call;
}

ExprPtr ExpressionBinder::bindAggregate(const AggregateFunction& function, const ast::Call& node,
                                        const ast::Expression& whole) const {
  if (const OuterScopes* owner = outerOwnerOf(whole, scope_, clause_)) {
    return ExpressionBinder(context_, *owner->outer, *owner->outerClause)
        .bindAggregate(function, node, whole);
  }
  if (!clause_.aggregates) {
    failAt(whole.position, clause_.aggregateError, "{} cannot hold the aggregate {}.", clause_.name,
           node.name);
  }
  const ExpressionBinder inside(context_, scope_,
                                {.name = "An aggregate",
                                 .aliases = clause_.aliases,
                                 .subqueryJoins = clause_.innerSubqueryJoins});
  AggregateCall call = inside.makeAggregateCall(function, node, whole);
  if (readsOnlyOuterColumns(call, scope_)) {
    failAt(whole.position, ErrorCode::NotSupported,
           "{} holds a subquery, and reads only an outer query's columns. Compute it in a derived "
           "table, and name its result here.",
           node.name);
  }

  std::vector<AggregateCall>& calls = *clause_.aggregates;
  auto same =
      std::ranges::find_if(calls, [&](const auto& other) { return isSameCall(other, call); });
  if (same == calls.end()) {
    call.slot = context_.newSlot();
    same = calls.insert(calls.end(), std::move(call));
  }
  return resultOf(*same);
}

ExprPtr ExpressionBinder::bindGrouping(std::vector<ExprPtr> arguments, Position at) const {
  constexpr std::size_t maxArguments = 31;
  if (!clause_.groupings)
    failAt(at, clause_.aggregateError, "{} cannot hold GROUPING.", clause_.name);
  if (arguments.empty() || arguments.size() > maxArguments)
    failAt(at, ErrorCode::FunctionNotFound, "GROUPING takes 1 to {} arguments.", maxArguments);
  std::vector<std::string> texts;
  for (const ExprPtr& argument : arguments) texts.push_back(describeExpr(*argument));

  std::vector<GroupingCall>& calls = *clause_.groupings;
  auto same = std::ranges::find_if(
      calls, [&](const GroupingCall& other) { return areSameExprs(other.arguments, arguments); });
  if (same == calls.end())
    same = calls.insert(calls.end(), {context_.newSlot(), std::move(arguments), at});
  return logical::readOf({same->slot, TypeId::Integer},
                         fmt::format("GROUPING({})", fmt::join(texts, ", ")));
}

}  // namespace bennu
