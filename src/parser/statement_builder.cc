// Builds queries and writes.
#include "parser/ast_builder.h"

namespace bennu::parsing {

ast::Statement::Node AstBuilder::build(Rule::StatementContext* rule) {
  if (rule->dataStatement()) return build(rule->dataStatement());
  if (auto* explain = rule->explain()) {
    return ast::Explain{build(explain->dataStatement()), explain->ANALYZE() != nullptr};
  }
  if (auto* control = rule->transactionControl()) {
    if (control->COMMIT()) return ast::TransactionControl::Commit;
    return control->ROLLBACK() ? ast::TransactionControl::Rollback : ast::TransactionControl::Begin;
  }
  return buildDefinition(rule);
}

template <typename Context>
ast::Query AstBuilder::buildTargetRows(Context* rule) {
  return {.hints = tokens_.hintsAfter(rule->start),
          .from = build(rule->tableReference()),
          .where = buildIfPresent(rule->where()),
          .orderBy = buildOrEmpty(rule->orderBy()),
          .limit = buildIfPresent(rule->limit())};
}

ast::DataStatement AstBuilder::build(Rule::DataStatementContext* rule) {
  if (rule->query()) return build(rule->query());
  if (rule->insert()) return build(rule->insert());
  if (auto* update = rule->update()) {
    return ast::Update{buildTargetRows(update), buildAll(update->assignment()),
                       buildOrEmpty(update->returning())};
  }
  return ast::Delete{buildTargetRows(rule->deleteRows()),
                     buildOrEmpty(rule->deleteRows()->returning())};
}

ast::Query AstBuilder::build(Rule::QueryContext* rule) {
  ast::Query query = build(rule->select());
  query.orderBy = buildOrEmpty(rule->orderBy());
  const std::vector<Rule::LimitContext*> limits = rule->limit();
  if (limits.size() + (rule->fetch() ? 1 : 0) > 1) {
    failAt(positionOf(rule->fetch() ? rule->fetch()->start : rule->lateLimit->start),
           ErrorCode::Syntax, "Syntax error: the query already has a LIMIT.");
  }
  if (!limits.empty()) query.limit = build(limits.front());
  if (auto* fetch = rule->fetch()) {
    const ast::Expression one{ast::Literal{{TypeId::Integer, Value(std::int64_t{1})}}};
    query.limit = fetch->count() ? buildToken(fetch->count()->start) : one;
  }
  if (auto* offset = rule->offset(); offset && offset->count()) {
    query.offset = buildToken(offset->count()->start);
  } else if (offset) {
    query.keyOffset = {build(offset->expressionList(0)), build(offset->expressionList(1)),
                       positionOf(offset->start)};
  }
  return query;
}

ast::Query AstBuilder::build(Rule::SelectContext* rule) {
  return {.hints = tokens_.hintsAfter(rule->start),
          .isDistinct = rule->DISTINCT() != nullptr,
          .items = buildAll(rule->selectList()->selectItem()),
          .from = buildIfPresent(rule->tableReference()),
          .where = buildIfPresent(rule->where()),
          .groupBy = buildOrEmpty(rule->expressionList()),
          .having = buildIfPresent(rule->having)};
}

ast::SelectItem AstBuilder::build(Rule::SelectItemContext* rule) {
  ast::SelectItem item{.expression = buildIfPresent(rule->expression()),
                       .alias = buildIfPresent(rule->alias()),
                       .position = positionOf(rule->start)};
  if (rule->expression()) item.text = tokens_.textOf(rule->expression());
  for (Rule::NameContext* part : rule->name()) item.starQualifiers.push_back(build(part).text);
  return item;
}

std::vector<ast::SelectItem> AstBuilder::build(Rule::ReturningContext* rule) {
  return buildAll(rule->selectList()->selectItem());
}

ast::TableReference AstBuilder::build(Rule::TableReferenceContext* rule) {
  return {build(rule->tableName()), buildIfPresent(rule->alias())};
}

ast::Expression AstBuilder::build(Rule::WhereContext* rule) { return build(rule->expression()); }

ast::SortKey AstBuilder::build(Rule::SortKeyContext* rule) {
  return {build(rule->expression()), rule->DESC() != nullptr, rule->LAST() != nullptr};
}

std::vector<ast::SortKey> AstBuilder::build(Rule::OrderByContext* rule) {
  return buildAll(rule->sortKey());
}

ast::Expression AstBuilder::build(Rule::LimitContext* rule) { return buildToken(rule->stop); }

ast::Insert AstBuilder::build(Rule::InsertContext* rule) {
  ast::Insert insert{.isUpsert = rule->start->getType() == Rule::UPSERT,
                     .table = build(rule->tableName()),
                     .columns = buildOrEmpty(rule->columnList()),
                     .rows = buildAll(rule->valuesRow()),
                     .query = buildIfPresent(rule->query()),
                     .returning = buildOrEmpty(rule->returning())};
  if (insert.query) {
    for (ast::Hint& hint : tokens_.hintsAfter(rule->start)) {
      insert.query->hints.push_back(std::move(hint));
    }
  }
  return insert;
}

ast::ValuesRow AstBuilder::build(Rule::ValuesRowContext* rule) {
  return {build(rule->expressionList()), positionOf(rule->start)};
}

ast::Assignment AstBuilder::build(Rule::AssignmentContext* rule) {
  return {build(rule->columnName()), build(rule->expression())};
}

}  // namespace bennu::parsing
