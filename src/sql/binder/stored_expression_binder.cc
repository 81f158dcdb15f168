#include "sql/binder/stored_expression_binder.h"

#include <memory>
#include <utility>
#include <vector>

#include "base/search/analyzer.h"
#include "sql/binder/computed_columns.h"
#include "sql/binder/expression_binder.h"
#include "sql/binder/table_scope.h"
#include "sql/parser/parser.h"

namespace bennu {
namespace {

BindContext storedExpressionContext(const Catalog& catalog, const UserFunctions* functions,
                                    const TextOrigin& origin) {
  BindContext context{.catalog = catalog,
                      .userFunctions = functions,
                      .dialect = origin.dialect,
                      .bindsStoredExpression = true};
  if (!origin.timeZone.empty())
    context.style = std::make_shared<const postgres::Style>(origin.timeZone);
  return context;
}

// Rejects subqueries and parameters, and appends to `named` a read of each column that the
// expression names, even if constant folding would remove the read.
void inspect(const TableScope& table, const ast::Expression& expression, std::string_view user,
             std::vector<ExprPtr>& named) {
  const auto* any = expression.as<ast::Any>();
  if (expression.as<ast::Subquery>() || (any && any->query))
    failAt(expression.position, ErrorCode::SubqueryInIndex, "{} cannot hold a subquery.", user);
  if (expression.as<ast::Bind>())
    failAt(expression.position, ErrorCode::NonDeterministicIndex, "{} cannot hold a bind.", user);
  if (const auto* name = expression.as<ast::ColumnName>();
      name && (table.has(*name) || !isValueWord(*name, Dialect::Phoenix)))
    named.push_back(table.resolved().valueOf(table.resolve(*name)));
  for (const ast::Expression& argument : expression.arguments)
    inspect(table, argument, user, named);
}

StoredExpression bindStoredExpression(BindContext& context, const ResolvedTable& resolved,
                                      const ast::Expression& expression, std::string_view user,
                                      bool isCondition) {
  const TableScope table(context, resolved);
  std::vector<ExprPtr> reads;
  inspect(table, expression, user, reads);
  const Scope names(table);
  const ExpressionBinder binder(context, names,
                                {.name = user, .aggregateError = ErrorCode::AggregateInIndex});
  reads.push_back(table.overStoredColumns(isCondition ? binder.bindCondition(expression)
                                                      : binder.bind(expression)));
  return {.columns = storedColumnsOf(reads),
          .bound = reads.back(),
          .origin = {context.dialect, context.isPostgres() ? context.style->zoneName : ""}};
}

// Binds an expression of an index again. Returns false if its results may have changed since it was
// stored.
bool rebindSameVersion(const Catalog& catalog, const Table& table, StoredExpression& stored,
                       bool isCondition) {
  const std::string version = stored.version;
  stored = rebind(catalog, table, stored, isCondition);
  return stored.version == version && !stored.mayUseLocalZone;
}

void markStale(Index& index) {
  index.isStale |= index.state != IndexState::Disabled;
  index.state = IndexState::Disabled;
}

void requireDeterministic(const Expr& value, std::string_view text, Position at) {
  if (dependsOnRowAlone(value)) return;
  failAt(at, ErrorCode::NonDeterministicIndex,
         "An index cannot hold {}, whose value changes from run to run.", text);
}

}  // namespace

TablePtr withOnlyColumnsOf(const StoredExpression& storedExpression, Table table) {
  table.indexes.clear();
  for (Column& column : table.columns) column.isHidden |= !storedExpression.reads(column.id);
  return std::make_shared<const Table>(std::move(table));
}

IndexBinder::IndexBinder(const Catalog& catalog, const UserFunctions* functions,
                         const TablePtr& tableOrView, const TextOrigin& origin)
    : context_(storedExpressionContext(catalog, functions, origin)) {
  if (tableOrView->is<ViewDefinition>()) view_ = tableOrView->ownedName();
  context_.version = &versionOfView_;
  resolved_ = resolveTable(context_, tableOrView);
}

StoredExpression IndexBinder::bindWithVersion(const ast::Expression* expression, bool isCondition) {
  ExpressionVersion version = versionOfView_;
  BindContext context = context_;
  context.version = &version;
  StoredExpression stored =
      expression ? bindStoredExpression(context, resolved_, *expression, "An index", isCondition)
                 : StoredExpression();
  stored.view = view_;
  stored.version = version.text();
  stored.mayUseLocalZone = version.mayUseLocalZone();
  return stored;
}

StoredExpression IndexBinder::bindKey(const ast::Expression& expression, std::string text) {
  StoredExpression storedExpression = bindWithVersion(&expression, /*isCondition=*/false);
  requireDeterministic(*storedExpression.bound, text, expression.position);
  storedExpression.text = std::move(text);
  return storedExpression;
}

std::optional<StoredExpression> IndexBinder::bindCondition(
    const std::optional<ast::Expression>& where, std::string text) {
  std::vector<ExprPtr> terms = resolved_.conditions;
  for (const ExprPtr& term : terms) requireDeterministic(*term, "the WHERE of this view", {});
  std::vector<ExprPtr> reads = terms;
  StoredExpression own = bindWithVersion(where ? &*where : nullptr, /*isCondition=*/true);
  if (where) {
    requireDeterministic(*own.bound, text, where->position);
    terms.push_back(own.bound);
    for (const ColumnId column : own.columns)
      reads.push_back(readStored(resolved_.stored->column(column)));
  }
  if (terms.empty()) return std::nullopt;
  own.text = std::move(text);
  own.columns = storedColumnsOf(reads);
  own.bound = makeAnd(std::move(terms));
  return own;
}

TimeToLive bindAgeLimit(const Catalog& catalog, const Table& table, std::int64_t seconds) {
  BindContext context = storedExpressionContext(catalog, nullptr, {});
  const Typing typing(context, {});
  const ExprPtr oldest = typing.addInterval(makeExpr(expr::StatementTime(), TypeId::Date), -1,
                                            makeConstant(Value(seconds), TypeId::BigInt), "SECOND");
  const ExprPtr liveCondition =
      typing.compare(Comparison::Greater, readStored(table.column(writeTimeColumn)), oldest);
  return {seconds, {.columns = {writeTimeColumn}, .bound = liveCondition}};
}

TimeToLive bindExpiryCondition(const Catalog& catalog, const UserFunctions* functions,
                               const Table& table, const std::string& text,
                               const TextOrigin& origin) {
  BindContext context = storedExpressionContext(catalog, functions, origin);
  const ResolvedTable resolved = resolveTable(context, std::make_shared<const Table>(table));
  ExpressionVersion version;
  context.version = &version;
  StoredExpression storedExpression = bindStoredExpression(
      context, resolved, parseExpression(text, origin.dialect), "A TTL", /*isCondition=*/true);
  storedExpression.mayUseLocalZone = version.mayUseLocalZone();
  if (storedExpression.bound->dependence != Dependence::Row)
    fail(ErrorCode::BadProperty,
         "The condition of a TTL must depend on the row, and not on chance.");
  storedExpression.text = text;
  storedExpression.bound =
      makeNot(Typing(context, {}).coalesce({storedExpression.bound, makeBoolean(false)}));
  return {.liveCondition = std::move(storedExpression)};
}

StoredExpression bindCheck(const Catalog& catalog, const UserFunctions* functions,
                           const Table& table, const ast::Expression& condition, std::string text,
                           const TextOrigin& origin) {
  BindContext context = storedExpressionContext(catalog, functions, origin);
  const ResolvedTable resolved = resolveTable(context, std::make_shared<const Table>(table));
  ExpressionVersion version;
  context.version = &version;
  StoredExpression violation =
      bindStoredExpression(context, resolved, condition, "A CHECK", /*isCondition=*/true);
  if (!dependsOnRowAlone(*violation.bound) || version.mayUseLocalZone() ||
      violation.reads(writeTimeColumn))
    failAt(condition.position, ErrorCode::NonDeterministicIndex,
           "A CHECK must depend on the row's columns alone, or it could not be kept.");
  violation.text = std::move(text);
  violation.bound = makeNot(violation.bound);
  return violation;
}

StoredExpression rebind(const Catalog& catalog, const Table& table,
                        const StoredExpression& storedExpression, bool isCondition) {
  const TablePtr named = storedExpression.view ? catalog.findView(*storedExpression.view)
                                               : withOnlyColumnsOf(storedExpression, table);
  if (!named)
    fail(ErrorCode::Corruption, "The catalog is damaged: an index of {} has no view.",
         table.name.toSql());
  IndexBinder binder(catalog, nullptr, named, storedExpression.origin);
  if (!isCondition)
    return binder.bindKey(parseExpression(storedExpression.text, storedExpression.origin.dialect),
                          storedExpression.text);
  const auto where =
      storedExpression.text.empty()
          ? std::nullopt
          : std::optional(parseExpression(storedExpression.text, storedExpression.origin.dialect));
  return binder.bindCondition(where, storedExpression.text).value();
}

void requireFixedZones(const StoredExpression& storedExpression, Position at) {
  if (storedExpression.mayUseLocalZone)
    failAt(at, ErrorCode::NonDeterministicIndex,
           "The time zones in an index must be constants other than LOCAL, which differs from one "
           "process to the next.");
}

void bindStoredExpressions(const Catalog& catalog, Table& table) {
  for (Column& column : table.columns) {
    if (!column.storedExpression ||
        rebindSameVersion(catalog, table, *column.storedExpression, /*isCondition=*/false))
      continue;
    if (const DataType& type = column.storedExpression->bound->type; !type.isNull())
      column.type = type;
    for (Index& index : table.indexes) {
      const std::optional<std::size_t> position = index.layout.keyPosition(column.id);
      if (!position) continue;
      index.layout.key[*position].type = column.type;
      markStale(index);
    }
  }
  for (Index& index : table.indexes) {
    if (index.condition &&
        !rebindSameVersion(catalog, table, *index.condition, /*isCondition=*/true))
      markStale(index);
    if (index.kind == IndexKind::Fulltext &&
        std::exchange(index.analyzerVersion, Analyzer::version()) != Analyzer::version())
      markStale(index);
  }
  for (auto& [name, violation, comment] : table.checks)
    violation = bindCheck(catalog, nullptr, *withOnlyColumnsOf(violation, table),
                          parseExpression(violation.text, violation.origin.dialect), violation.text,
                          violation.origin);
  if (!table.ttl) return;
  const StoredExpression& liveCondition = table.ttl->liveCondition;
  table.ttl = table.ttl->seconds > 0
                  ? bindAgeLimit(catalog, table, table.ttl->seconds)
                  : bindExpiryCondition(catalog, nullptr, *withOnlyColumnsOf(liveCondition, table),
                                        liveCondition.text, liveCondition.origin);
}

}  // namespace bennu
