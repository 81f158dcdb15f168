#include "binder/index_binder.h"

#include <algorithm>
#include <set>

#include "binder/expression_binder.h"
#include "parser/parser.h"

namespace bennu {
namespace {

// Throws 303 at a subquery.
const ast::Expression* findBind(const ast::Expression& expression) {
  const auto* any = expression.as<ast::Any>();
  if (expression.as<ast::Subquery>() || (any && any->query))
    failAt(expression.position, ErrorCode::SubqueryInIndex, "An index cannot hold a subquery.");
  if (expression.as<ast::Bind>()) return &expression;
  for (const ast::Expression& argument : expression.arguments) {
    if (const ast::Expression* bind = findBind(argument)) return bind;
  }
  return nullptr;
}

Formula bindFormula(const Table& table, const ast::Expression& expression, std::string text,
                    bool isCondition) {
  if (const ast::Expression* bind = findBind(expression)) {
    failAt(bind->position, ErrorCode::NonDeterministicIndex, "An index cannot hold a bind.");
  }
  const Catalog noTables;
  BindContext context{noTables};
  const TableScope scope(context, TablePtr(TablePtr(), &table), std::nullopt);
  const Scope names(scope);
  const ExpressionBinder binder(
      context, names, {.name = "An index", .aggregateError = ErrorCode::AggregateInIndex});
  const ExprPtr bound = isCondition ? binder.bindCondition(expression) : binder.bind(expression);
  if (!dependsOnRowAlone(*bound)) {
    failAt(expression.position, ErrorCode::NonDeterministicIndex,
           "An index cannot hold {}, whose value changes from run to run.", text);
  }

  std::set<ColumnId> named;
  const auto collect = [&](const ast::Expression& part, const auto& recurse) -> void {
    if (const auto* name = part.as<ast::ColumnName>()) named.insert(scope.resolve(*name).id);
    for (const ast::Expression& argument : part.arguments) recurse(argument, recurse);
  };
  collect(expression, collect);
  const ExprPtr overColumnIds = rewrite(bound, [&](const ExprPtr& part) -> ExprPtr {
    const Column* column = scope.columnOf(*part);
    return column ? makeExpr(expr::Column{SlotId{column->id}, part->as<expr::Column>()->name},
                             part->type)
                  : nullptr;
  });
  return {std::move(text), {named.begin(), named.end()}, overColumnIds};
}

// Among only the columns that it named then, so that none added since can take or share a name.
void bindAgain(const Table& table, Formula& formula, bool isCondition) {
  Table visible = table;
  std::erase_if(visible.columns, [&](const Column& column) { return !formula.reads(column.id); });
  formula = bindFormula(visible, parseExpression(formula.text), formula.text, isCondition);
}

}  // namespace

Formula bindIndexKey(const Table& table, const ast::Expression& expression, std::string text) {
  return bindFormula(table, expression, std::move(text), /*isCondition=*/false);
}

Formula bindIndexCondition(const Table& table, const ast::Expression& expression,
                           std::string text) {
  return bindFormula(table, expression, std::move(text), /*isCondition=*/true);
}

void bindStoredFormulas(Table& table) {
  for (Column& column : table.columns) {
    if (column.formula) bindAgain(table, *column.formula, /*isCondition=*/false);
  }
  for (Index& index : table.indexes) {
    if (index.condition) bindAgain(table, *index.condition, /*isCondition=*/true);
  }
}

}  // namespace bennu
