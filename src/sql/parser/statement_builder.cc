// Builds the write statements, COPY, EXPLAIN, and the cursor statements.
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

ast::Statement::Node AstBuilder::build(Rule::StatementContext* rule) {
  if (rule->dataStatement()) return build(rule->dataStatement());
  if (rule->cursorStatement()) return build(rule->cursorStatement());
  if (rule->copy()) return build(rule->copy());
  if (auto* explain = rule->explain()) {
    return ast::Explain{build(explain->dataStatement()), explain->ANALYZE() != nullptr};
  }
  if (rule->transactionControl()) return build(rule->transactionControl());
  if (auto* setting = rule->setting())
    return ast::Setting{build(setting->name()), build(setting->value()),
                        setting->LOCAL() != nullptr};
  if (rule->discard()) return ast::DiscardTemporary();
  return buildDefinition(rule);
}

template <typename Context>
ast::Query AstBuilder::buildTargetRows(Context* rule) {
  return {.hints = tokens_.hintsAfter(rule->start),

          .from = buildIfPresent(rule->sourceList()),
          .where = buildIfPresent(rule->where()),
          .orderBy = buildOrEmpty(rule->orderBy()),
          .limit = buildIfPresent(rule->limit())};
}

ast::DataStatement AstBuilder::build(Rule::DataStatementContext* rule) {
  if (rule->query()) return build(rule->query());
  if (rule->insert()) return build(rule->insert());
  if (auto* update = rule->update()) {
    return ast::Update{build(update->tableReference()), buildTargetRows(update),
                       buildAll(update->assignment()), buildOrEmpty(update->returning())};
  }
  return ast::Delete{build(rule->deleteRows()->tableReference()),
                     buildTargetRows(rule->deleteRows()),
                     buildOrEmpty(rule->deleteRows()->returning())};
}

ast::Copy AstBuilder::build(Rule::CopyContext* rule) {
  ast::Copy copy{.isLoad = rule->FROM() != nullptr,
                 .table = buildIfPresent(rule->tableName()),
                 .columns = buildOrEmpty(rule->columnList()),
                 .query = buildIfPresent(rule->query()),
                 .path = buildIfPresent(rule->path),
                 .position = positionOf(rule->start)};
  if (copy.isLoad ? copy.query || rule->STDOUT() : rule->STDIN() != nullptr) {
    failAt(copy.position, ErrorCode::Syntax,
           "Syntax error: COPY loads a table FROM a path or STDIN, or writes a table or query TO a "
           "path or STDOUT.");
  }
  const auto nameIn = [](auto* option) {
    return option->name() ? build(option->name()) : ast::Name{"NULL", positionOf(option->start)};
  };
  for (Rule::CopyOptionContext* option : rule->copyOption())
    copy.options.push_back({nameIn(option), buildIfPresent(option->value())});
  for (Rule::BareCopyOptionContext* option : rule->bareCopyOption()) {
    copy.options.push_back({nameIn(option)});
    if (option->STRING()) copy.options.back().value = buildToken(option->STRING()->getSymbol());
  }
  if (copy.isLoad || copy.query) return copy;

  copy.query = ast::Query{.from = ast::Source{ast::NamedSource{{*copy.table}}}};
  for (const ast::ColumnName& column : copy.columns)
    copy.query->items.push_back({.expression = ast::Expression{column, {}, column.name.position},
                                 .text = column.name.text});
  if (copy.columns.empty()) copy.query->items.push_back({.text = "*", .position = copy.position});
  return copy;
}

ast::Insert AstBuilder::build(Rule::InsertContext* rule) {
  ast::Insert insert{.isUpsert = rule->start->getType() == Rule::UPSERT,
                     .table = build(rule->tableName()),
                     .query = rule->query() ? build(rule->query()) : ast::Query(),
                     .returning = buildOrEmpty(rule->returning()),
                     .onDuplicate = buildIfPresent(rule->onDuplicate()),
                     .partition = buildOrEmpty(rule->partitionValues()),
                     .onConflict = buildIfPresent(rule->onConflict())};
  // DEFAULT VALUES is one row that has no values.
  if (!rule->query()) insert.query->rows.emplace_back().position = positionOf(rule->start);
  if (rule->name()) insert.alias = build(rule->name()).text;
  if (rule->OVERRIDING())
    insert.overriding =
        rule->SYSTEM() ? ast::Insert::Overriding::System : ast::Insert::Overriding::User;
  if (insert.onConflict && insert.isUpsert) {
    failAt(insert.onConflict->position, ErrorCode::Syntax,
           "Syntax error: ON CONFLICT belongs to INSERT, not to UPSERT.");
  }
  if (insert.onDuplicate && !insert.isUpsert) {
    failAt(insert.onDuplicate->position, ErrorCode::Syntax,
           "Syntax error: ON DUPLICATE KEY belongs to UPSERT, not to INSERT.");
  }
  for (Rule::InsertColumnContext* column : rule->insertColumn()) {
    insert.columns.push_back(build(column->columnName()));
    if (column->type())
      insert.dynamicColumns.push_back({insert.columns.back(), build(column->type())});
  }
  if (!insert.query->rows.empty() && insert.query->with.empty() &&
      !insert.query->hasOrderOrLimit()) {
    insert.rows = std::move(insert.query->rows);
    insert.query.reset();
  } else {
    for (ast::Hint& hint : tokens_.hintsAfter(rule->start)) {
      insert.query->hints.push_back(std::move(hint));
    }
  }
  return insert;
}

ast::OnDuplicate AstBuilder::build(Rule::OnDuplicateContext* rule) {
  return {!rule->UPDATE_ONLY(), buildAll(rule->assignment()), positionOf(rule->start)};
}

ast::OnConflict AstBuilder::build(Rule::OnConflictContext* rule) {
  return {buildAll(rule->indexKey()),        buildIfPresent(rule->indexWhere),
          buildIfPresent(rule->name()),      buildAll(rule->assignment()),
          buildIfPresent(rule->updateWhere), positionOf(rule->start)};
}

ast::ValuesRow AstBuilder::build(Rule::ValuesRowContext* rule) {
  return {build(rule->expressionList()), positionOf(rule->start)};
}

ast::CursorStatement AstBuilder::build(Rule::CursorStatementContext* rule) {
  using enum ast::CursorStatement::Action;
  if (rule->ALL()) return {.action = CloseAll};
  ast::CursorStatement cursor{.action = rule->OPEN_() ? Open : Close, .name = build(rule->name())};
  if (rule->FETCH()) cursor.action = Fetch;
  if (rule->count()) cursor.count = buildToken(rule->count()->start);
  if (rule->query()) {
    cursor.action = Declare;
    cursor.query = tokens_.textOf(rule->query());
  }
  return cursor;
}

ast::Assignment AstBuilder::build(Rule::AssignmentContext* rule) {
  return {build(rule->columnName()), build(rule->expression())};
}

}  // namespace bennu::parsing
