// Builds the write statements, COPY and EXPLAIN.
#include <algorithm>
#include <array>

#include "base/common/text.h"
#include "base/types/postgres_text.h"
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

ast::Statement::Node AstBuilder::build(Rule::StatementContext* rule) {
  if (rule->dataStatement()) return build(rule->dataStatement());
  if (rule->cursorStatement()) return build(rule->cursorStatement());
  if (rule->copy()) return build(rule->copy());
  if (rule->explain()) return build(rule->explain());
  if (rule->prepared()) return build(rule->prepared());
  if (rule->transactionControl()) return build(rule->transactionControl());
  if (rule->lockTables()) return build(rule->lockTables());
  if (rule->setting()) return build(rule->setting());
  if (auto* reset = rule->resetSetting())
    return ast::Setting{reset->ALL() ? ast::Name{"all", positionOf(reset->stop)}
                                     : build(reset->settingName())};
  if (rule->discard()) return build(rule->discard());
  if (auto* describe = rule->describe()) {
    const std::string subject = tokens_.textOf(describe).substr(describe->start->getText().size());
    return ast::Describe{describe->SUMMARIZE() != nullptr,
                         describe->query() ? subject : "SELECT * FROM " + subject};
  }
  return buildDefinition(rule);
}

ast::Explain AstBuilder::build(Rule::ExplainContext* rule) {
  // These options choose details of PostgreSQL's own plans, and change nothing that Bennu's show.
  constexpr auto details = std::to_array<std::string_view>(
      {"VERBOSE", "COSTS", "SETTINGS", "BUFFERS", "WAL", "TIMING", "SUMMARY"});
  ast::Explain explain{build(rule->dataStatement()), rule->ANALYZE() != nullptr};
  for (Rule::CopyOptionContext* option : rule->copyOption()) {
    const ast::Name name = build(option).name;
    const std::string value = option->stop == option->start
                                  ? "ON"
                                  : text::toUpperAscii(text::trimRight(
                                        text::trimLeft(option->stop->getText(), "'"), "'"));
    const std::optional<bool> isOn = postgres::parseBoolean(value);
    if (name.text == "FORMAT") {
      if (value != "TEXT" && value != "JSON")
        failAt(name.position, ErrorCode::NotSupported, "EXPLAIN has the formats TEXT and JSON.");
      explain.isJson = value == "JSON";
    } else if (name.text == "ANALYZE" && isOn) {
      explain.analyzes = *isOn;
    } else if (!isOn || std::ranges::count(details, name.text) == 0) {
      failAt(name.position, ErrorCode::Syntax, "Syntax error: EXPLAIN has no option {}.",
             text::excerpt(tokens_.textOf(option)));
    }
  }
  return explain;
}

ast::Copy::Option AstBuilder::build(Rule::CopyOptionContext* rule) {
  ast::Copy::Option option{nameOf(rule->start), buildIfPresent(rule->value())};
  if (rule->ON() || rule->STAR())
    option.value = makeText(rule->stop->getText(), positionOf(rule->stop));
  return option;
}

template <typename Context>
ast::Query AstBuilder::buildTargetRows(Context* rule) {
  ast::Query rows{.hints = tokens_.hintsAfter(rule->verb),
                  .from = buildIfPresent(rule->sourceList()),
                  .where = buildIfPresent(rule->where()),
                  .orderBy = buildOrEmpty(rule->orderBy()),
                  .limit = buildIfPresent(rule->limit())};
  addWith(rule->with(), rows);
  return rows;
}

ast::DataStatement AstBuilder::build(Rule::DataStatementContext* rule) {
  if (rule->query()) return build(rule->query());
  if (rule->insert()) return build(rule->insert());
  if (auto* update = rule->update()) {
    return ast::Update{build(update->tableReference()), buildTargetRows(update),
                       buildAssignments(update->assignment()), buildOrEmpty(update->returning())};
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
  copy.options = buildAll(rule->copyOption());
  for (Rule::BareCopyOptionContext* option : rule->bareCopyOption()) {
    copy.options.push_back({nameOf(option->start)});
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
  ast::Insert insert{.isUpsert = rule->verb->getType() == Rule::UPSERT,
                     .table = build(rule->tableName()),
                     .query = rule->query() ? build(rule->query()) : ast::Query(),
                     .returning = buildOrEmpty(rule->returning()),
                     .onDuplicate = buildIfPresent(rule->onDuplicate()),
                     .partition = buildOrEmpty(rule->partitionValues()),
                     .onConflict = buildIfPresent(rule->onConflict())};
  // DEFAULT VALUES is one row that has no values.
  if (!rule->query()) insert.query->rows.emplace_back().position = positionOf(rule->start);
  addWith(rule->with(), *insert.query);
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
    for (ast::Hint& hint : tokens_.hintsAfter(rule->verb)) {
      insert.query->hints.push_back(std::move(hint));
    }
  }
  return insert;
}

ast::OnDuplicate AstBuilder::build(Rule::OnDuplicateContext* rule) {
  return {!rule->UPDATE_ONLY(), buildAssignments(rule->assignment()), positionOf(rule->start)};
}

ast::OnConflict AstBuilder::build(Rule::OnConflictContext* rule) {
  return {buildAll(rule->indexKey()),        buildIfPresent(rule->indexWhere),
          buildIfPresent(rule->name()),      buildAssignments(rule->assignment()),
          buildIfPresent(rule->updateWhere), positionOf(rule->start)};
}

ast::ValuesRow AstBuilder::build(Rule::ValuesRowContext* rule) {
  return {build(rule->expressionList()), positionOf(rule->start)};
}

std::vector<ast::Assignment> AstBuilder::buildAssignments(
    const std::vector<Rule::AssignmentContext*>& rules) {
  std::vector<ast::Assignment> assignments;
  for (Rule::AssignmentContext* rule : rules) {
    if (rule->columnName()) {
      assignments.push_back({build(rule->columnName()), build(rule->expression())});
      continue;
    }
    std::vector<ast::ColumnName> columns = build(rule->columnList());
    std::vector<ast::Expression> values = build(rule->expressionList());
    if (columns.size() != values.size())
      failAt(positionOf(rule->start), ErrorCode::ValueCountMismatch,
             "There are {} values for {} columns.", values.size(), columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i)
      assignments.push_back({std::move(columns[i]), std::move(values[i])});
  }
  return assignments;
}

std::string AstBuilder::tagOf(Rule::StatementContext* rule) {
  if (Rule::DataStatementContext* data = rule->dataStatement()) {
    if (data->query()) return "SELECT";
    if (data->insert()) return "INSERT";
    return data->update() ? "UPDATE" : "DELETE";
  }
  const std::string last = text::toUpperAscii(rule->stop->getText());
  std::string verb = text::toUpperAscii(rule->start->getText());
  switch (rule->start->getType()) {
    case Rule::START: return "START TRANSACTION";
    case Rule::END: return "COMMIT";
    case Rule::ABORT: return "ROLLBACK";
    case Rule::DECLARE: return "DECLARE CURSOR";
    case Rule::CLOSE_: return last == "ALL" ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    case Rule::DEALLOCATE: return last == "ALL" ? "DEALLOCATE ALL" : verb;
    case Rule::DISCARD: return "DISCARD " + (last == "TEMPORARY" ? "TEMP" : last);
    case Rule::LOCK:
    case Rule::TRUNCATE: return verb + " TABLE";
    case Rule::SET:
      return dynamic_cast<Rule::SetConstraintsContext*>(rule->transactionControl())
                 ? "SET CONSTRAINTS"
                 : verb;
    case Rule::CREATE:
    case Rule::ALTER:
    case Rule::DROP: break;
    default: return verb;
  }
  constexpr auto kinds =
      std::to_array<std::size_t>({Rule::TABLE, Rule::VIEW, Rule::INDEX, Rule::SCHEMA,
                                  Rule::SEQUENCE, Rule::FUNCTION, Rule::CDC, Rule::PIPELINE});
  std::size_t index = rule->start->getTokenIndex();
  while (index < rule->stop->getTokenIndex() &&
         std::ranges::count(kinds, tokens_.tokens().get(index)->getType()) == 0)
    ++index;
  return verb + ' ' + text::toUpperAscii(tokens_.tokens().get(index)->getText());
}

}  // namespace bennu::parsing
