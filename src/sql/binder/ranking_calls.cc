#include "sql/binder/ranking_calls.h"

#include <algorithm>

#include "base/functions/operator_names.h"
#include "base/search/analyzer.h"
#include "sql/binder/aggregate_calls.h"
#include "sql/binder/typing.h"

namespace bennu {
namespace {

// Adds the init plan for a call with these arguments, whose text is in `table`.
const InitPlan& addCorpusPlan(BindContext& context, const TableScope& table,
                              const std::vector<ExprPtr>& arguments) {
  const TableScope corpus(context, table.resolved());
  std::vector<ExprPtr> measured = arguments;
  measured[0] = rewrite(arguments[0], [&](const ExprPtr& part) {
    const Column* column = table.columnOf(*part);
    return column ? corpus.read(*column) : nullptr;
  });
  logical::Aggregate summary{corpus.storedRows(context, {})};
  const SlotId slot = addAggregate(context, summary, operators::corpus, std::move(measured))
                          ->as<expr::Column>()
                          ->slot;
  return context.initPlans.emplace_back(
      logical::Columns{logical::makeNode(std::move(summary)), {slot}}, context.parameterCount++,
      arguments);
}

}  // namespace

ExprPtr callBm25(BindContext& context, const Scope& scope, std::vector<ExprPtr> arguments,
                 Position at) {
  if (arguments.size() != 2 && arguments.size() != 3)
    failAt(at, ErrorCode::FunctionNotFound, "BM25 does not take {} arguments.", arguments.size());
  if (context.bindsStoredExpression)
    failAt(at, ErrorCode::NonDeterministicIndex,
           "BM25 depends on other rows, so it cannot be part of a definition.");
  const Typing typing(context, at);
  if (arguments.size() == 2)
    arguments.push_back(makeConstant(Value(Analyzer::standard), TypeId::Varchar));
  for (ExprPtr& argument : arguments) {
    if (argument->type.isUntyped()) argument = typing.widen(argument, TypeId::Varchar);
    if (!argument->type.isText())
      failAt(at, ErrorCode::TypeMismatch, "BM25 takes text, not {}.", argument->type.toSql());
  }
  const TableScope* table = scope.findTableOf(*arguments[0]);
  if (!table || arguments[0]->dependence == Dependence::Volatile)
    failAt(at, ErrorCode::NotSupported,
           "BM25 compares a row with the others of its table, so its text must come from a table "
           "that FROM names.");
  if (!arguments[1]->isFixed() || !arguments[2]->isFixed())
    failAt(at, ErrorCode::ValueNotConstant,
           "The search and the analyzer of BM25 must be the same for every row.");

  const auto known = std::ranges::find_if(context.initPlans, [&](const InitPlan& each) {
    return areSameExprs(each.scored, arguments);
  });
  const InitPlan& plan =
      known != context.initPlans.end() ? *known : addCorpusPlan(context, *table, arguments);
  arguments.push_back(makeExpr(expr::Parameter{plan.firstParameter}, TypeId::Varbinary));
  return typing.call(operators::bm25, std::move(arguments));
}

}  // namespace bennu
