#include "sql/binder/stored_expression_binder.h"

#include <memory>
#include <utility>
#include <vector>

#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/table_scope.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

BindContext formulaContext(const Catalog& catalog, const UserFunctions* functions) {
  return {.catalog = catalog, .userFunctions = functions, .bindsFormula = true};
}

// Adds a read of each column that it names, even where constants make that of no effect.
void inspect(const TableScope& table, const ast::Expression& expression, std::string_view user,
             std::vector<ExprPtr>& named) {
  const auto* any = expression.as<ast::Any>();
  if (expression.as<ast::Subquery>() || (any && any->query))
    failAt(expression.position, ErrorCode::SubqueryInIndex, "{} cannot hold a subquery.", user);
  if (expression.as<ast::Bind>())
    failAt(expression.position, ErrorCode::NonDeterministicIndex, "{} cannot hold a bind.", user);
  if (const auto* name = expression.as<ast::ColumnName>())
    named.push_back(table.shown().valueOf(table.resolve(*name)));
  for (const ast::Expression& argument : expression.arguments)
    inspect(table, argument, user, named);
}

Formula bindFormula(BindContext& context, const ShownTable& shown,
                    const ast::Expression& expression, std::string_view user, bool isCondition) {
  const TableScope table(context, shown);
  std::vector<ExprPtr> reads;
  inspect(table, expression, user, reads);
  const Scope names(table);
  const ExpressionBinder binder(context, names,
                                {.name = user, .aggregateError = ErrorCode::AggregateInIndex});
  reads.push_back(table.overStoredColumns(isCondition ? binder.bindCondition(expression)
                                                      : binder.bind(expression)));
  return {.columns = storedColumnsOf(reads), .bound = reads.back()};
}

void requireSteady(const Expr& value, std::string_view text, Position at) {
  if (dependsOnRowAlone(value)) return;
  failAt(at, ErrorCode::NonDeterministicIndex,
         "An index cannot hold {}, whose value changes from run to run.", text);
}

}  // namespace

TablePtr asNamedBy(const Formula& formula, Table table) {
  table.indexes.clear();
  for (Column& column : table.columns) column.isHidden |= !formula.reads(column.id);
  return std::make_shared<const Table>(std::move(table));
}

IndexBinder::IndexBinder(const Catalog& catalog, const UserFunctions* functions,
                         const TablePtr& tableOrView)
    : context_(formulaContext(catalog, functions)) {
  if (tableOrView->view) view_ = tableOrView->ownedName();
  shown_ = show(context_, tableOrView);
}

Formula IndexBinder::bindKey(const ast::Expression& expression, std::string text) {
  Formula formula = bindFormula(context_, shown_, expression, "An index", /*isCondition=*/false);
  requireSteady(*formula.bound, text, expression.position);
  formula.text = std::move(text);
  formula.view = view_;
  return formula;
}

std::optional<Formula> IndexBinder::bindCondition(const std::optional<ast::Expression>& where,
                                                  std::string text) {
  std::vector<ExprPtr> terms = shown_.conditions;
  for (const ExprPtr& term : terms) requireSteady(*term, "the WHERE of this view", {});
  std::vector<ExprPtr> reads = terms;
  if (where) {
    const Formula own = bindFormula(context_, shown_, *where, "An index", /*isCondition=*/true);
    requireSteady(*own.bound, text, where->position);
    terms.push_back(own.bound);
    for (const ColumnId column : own.columns)
      reads.push_back(readStored(shown_.stored->column(column)));
  }
  if (terms.empty()) return std::nullopt;
  return Formula{std::move(text), storedColumnsOf(reads), makeAnd(std::move(terms)), view_};
}

TimeToLive bindAgeLimit(const Catalog& catalog, const Table& table, std::int64_t seconds) {
  BindContext context = formulaContext(catalog, nullptr);
  const Typing typing(context, {});
  const ExprPtr oldest = typing.addInterval(makeExpr(expr::StatementTime(), TypeId::Date), -1,
                                            makeConstant(Value(seconds), TypeId::BigInt), "SECOND");
  const ExprPtr survival =
      typing.compare(Comparison::Greater, readStored(table.column(writeTimeColumn)), oldest);
  return {seconds, {.columns = {writeTimeColumn}, .bound = survival}};
}

TimeToLive bindExpiryCondition(const Catalog& catalog, const UserFunctions* functions,
                               const Table& table, const std::string& text) {
  BindContext context = formulaContext(catalog, functions);
  const ShownTable shown = show(context, std::make_shared<const Table>(table));
  Formula formula =
      bindFormula(context, shown, parseExpression(text), "A TTL", /*isCondition=*/true);
  if (formula.bound->dependence != Dependence::Row)
    fail(ErrorCode::BadProperty,
         "The condition of a TTL must depend on the row, and not on chance.");
  formula.text = text;
  formula.bound = makeNot(Typing(context, {}).coalesce({formula.bound, makeBoolean(false)}));
  return {.survival = std::move(formula)};
}

Formula boundAgain(const Catalog& catalog, const Table& table, const Formula& formula,
                   bool isCondition) {
  const TablePtr named = formula.view ? catalog.findView(*formula.view) : asNamedBy(formula, table);
  if (!named)
    fail(ErrorCode::Corruption, "The catalog is damaged: an index of {} has no view.",
         table.name.toSql());
  IndexBinder binder(catalog, nullptr, named);
  if (!isCondition) return binder.bindKey(parseExpression(formula.text), formula.text);
  const auto where =
      formula.text.empty() ? std::nullopt : std::optional(parseExpression(formula.text));
  return binder.bindCondition(where, formula.text).value();
}

void bindStoredFormulas(const Catalog& catalog, Table& table) {
  for (Column& column : table.columns) {
    if (column.formula)
      column.formula = boundAgain(catalog, table, *column.formula, /*isCondition=*/false);
  }
  for (Index& index : table.indexes) {
    if (index.condition)
      index.condition = boundAgain(catalog, table, *index.condition, /*isCondition=*/true);
  }
  if (!table.ttl) return;
  const Formula& survival = table.ttl->survival;
  table.ttl =
      table.ttl->seconds > 0
          ? bindAgeLimit(catalog, table, table.ttl->seconds)
          : bindExpiryCondition(catalog, nullptr, *asNamedBy(survival, table), survival.text);
}

}  // namespace bennu
