// Builds the statements that define tables, indexes and schemas.
#include <algorithm>
#include <iterator>

#include "sql/parser/ast_builder.h"
#include "sql/parser/parser.h"

namespace bennu::parsing {
namespace {

void requireFirst(bool isFirst, const Rule::ColumnOptionContext* option) {
  if (isFirst) return;
  failAt(positionOf(option->start), ErrorCode::Syntax,
         "Syntax error: this repeats or contradicts an earlier part of the column's definition.");
}

}  // namespace

ast::Statement::Node AstBuilder::buildDefinition(Rule::StatementContext* rule) {
  if (rule->createTable()) return build(rule->createTable());
  if (rule->addColumns()) return build(rule->addColumns());
  if (rule->createIndex()) return build(rule->createIndex());
  if (auto* drop = rule->dropTable()) {
    return ast::DropTable{build(drop->tableName()), drop->ifExists() != nullptr,
                          drop->CASCADE() != nullptr};
  }
  if (rule->createView()) return build(rule->createView());
  if (auto* view = rule->redefineView()) {
    return ast::RedefineView{{.name = build(view->tableName()),
                              .columnNames = buildOrEmpty(view->nameList()),
                              .query = build(view->query()),
                              .text = tokens_.textOf(view->query())},
                             view->CREATE() != nullptr};
  }
  if (rule->alterRange()) return build(rule->alterRange());
  if (auto* drop = rule->dropPartition()) {
    return ast::DropPartition{build(drop->tableName()), drop->ifExists() != nullptr,
                              build(drop->partitionValues())};
  }
  if (auto* backup = rule->backup())
    return ast::Backup{positionOf(backup->getStart()), build(backup->value())};
  if (auto* compute = rule->computeStatistics())
    return ast::UpdateStatistics{build(compute->tableName())};
  if (auto* rename = rule->rename()) {
    if (rename->newName) return ast::RenameTable{build(rename->table), build(rename->newName)};
    return ast::RenameColumn{build(rename->table), build(rename->columnName()),
                             build(rename->name())};
  }
  if (auto* drop = rule->dropView()) {
    return ast::DropView{build(drop->tableName()), drop->ifExists() != nullptr,
                         drop->CASCADE() != nullptr};
  }
  if (auto* truncate = rule->truncateTable()) {
    return ast::TruncateTable{build(truncate->tableName()), truncate->DROP() != nullptr};
  }
  if (auto* drop = rule->dropColumns()) {
    return ast::DropColumns{build(drop->alter()), drop->ifExists() != nullptr,
                            build(drop->columnList())};
  }
  if (auto* set = rule->setProperties()) {
    return ast::SetProperties{build(set->alter()), build(set->properties())};
  }
  if (auto* update = rule->updateStatistics()) {
    return ast::UpdateStatistics{.table = build(update->tableName()),
                                 .coversTable = !update->INDEX(),
                                 .coversIndexes = !update->COLUMNS(),
                                 .properties = buildOrEmpty(update->properties())};
  }
  if (rule->alterIndex()) return build(rule->alterIndex());
  if (auto* drop = rule->dropIndex()) return ast::DropIndex{build(drop->indexReference())};
  if (auto* check = rule->checkTables()) return ast::Check{buildIfPresent(check->tableName())};
  if (auto* create = rule->createSchema()) {
    return ast::CreateSchema{build(create->name()), create->ifNotExists() != nullptr};
  }
  if (auto* drop = rule->dropSchema()) {
    return ast::DropSchema{build(drop->name()), drop->ifExists() != nullptr};
  }
  if (auto* use = rule->useSchema()) return ast::UseSchema{buildIfPresent(use->name())};
  return buildOtherDefinition(rule);
}

ast::CreateTable AstBuilder::build(Rule::CreateTableContext* rule) {
  ast::CreateTable create{.table = build(rule->tableName()),
                          .ifNotExists = rule->ifNotExists() != nullptr,
                          .isImmutable = rule->IMMUTABLE() != nullptr,

                          .splitPoints = buildOrEmpty(rule->splitPoints()),
                          .query = buildIfPresent(rule->query()),
                          .storage = {.isExternal = rule->EXTERNAL() != nullptr}};
  for (Rule::PropertiesContext* list : rule->properties())
    std::ranges::move(build(list), std::back_inserter(create.properties));
  for (Rule::StorageClauseContext* clause : rule->storageClause())
    addStorage(clause, create.storage);
  buildElements(rule->tableElements(), create.columns, create.primaryKeys);
  if (create.columns.empty() && !create.query && !create.storage.isExternal) {
    failAt(create.table.name.position, ErrorCode::Syntax,
           "Syntax error: expected a list of columns, or AS and a query, after the table's name.");
  }
  return create;
}

void AstBuilder::buildElements(Rule::TableElementsContext* rule,
                               std::vector<ast::ColumnDefinition>& columns,
                               std::vector<ast::PrimaryKey>& keys) {
  if (!rule) return;
  keys = buildAll(rule->primaryKey());
  for (Rule::TableElementContext* element : rule->tableElement()) {
    if (element->primaryKey()) {
      keys.push_back(build(element->primaryKey()));
    } else {
      columns.push_back(build(element->columnDefinition()));
    }
  }
}

ast::CreateView AstBuilder::build(Rule::CreateViewContext* rule) {
  ast::CreateView create{.name = build(rule->tableName()),
                         .ifNotExists = rule->ifNotExists() != nullptr,
                         .columnNames = buildOrEmpty(rule->nameList()),
                         .query = buildIfPresent(rule->query()),
                         .text = rule->query() ? tokens_.textOf(rule->query()) : "",
                         .properties = buildOrEmpty(rule->properties())};
  buildElements(rule->tableElements(), create.columns, create.primaryKeys);
  if (create.columns.empty() && !create.query) {
    failAt(create.name.name.position, ErrorCode::Syntax,
           "Syntax error: expected AS and a query, or columns with their types, after the view's "
           "name.");
  }
  return create;
}

ast::AlterTarget AstBuilder::build(Rule::AlterContext* rule) {
  return {build(rule->tableName()), rule->VIEW() != nullptr};
}

ast::ColumnDefinition AstBuilder::build(Rule::ColumnDefinitionContext* rule) {
  const bool isRowTs = foldName(rule->type()->getText()) == "ROW_TS";
  ast::ColumnDefinition column{.column = build(rule->columnName()),
                               .type = isRowTs ? TypeId::Timestamp : build(rule->type()),
                               .isRowTs = isRowTs};
  for (Rule::ColumnOptionContext* option : rule->columnOption()) {
    if (option->NULL_()) {
      requireFirst(!column.isNullable, option);
      column.isNullable = !option->NOT();
    } else if (option->DEFAULT()) {
      requireFirst(!column.defaultValue, option);
      column.defaultValue = build(option->value());
      column.defaultText = tokens_.textOf(option->value());
    } else if (option->PRIMARY()) {
      requireFirst(!column.isKey, option);
      column.isKey = true;
      column.isDescending = option->keyOrder()->DESC() != nullptr;
      column.isRowTimestamp |= option->keyOrder()->ROW_TIMESTAMP() != nullptr;
    } else if (option->ROW_TIMESTAMP()) {
      column.isRowTimestamp = true;
    }
  }
  return column;
}

ast::PrimaryKey AstBuilder::build(Rule::PrimaryKeyContext* rule) {
  return {rule->name() ? build(rule->name()).text : "", buildAll(rule->keyColumn()),
          positionOf(rule->start)};
}

ast::KeyColumn AstBuilder::build(Rule::KeyColumnContext* rule) {
  return {build(rule->columnName()), rule->keyOrder()->DESC() != nullptr,
          rule->keyOrder()->ROW_TIMESTAMP() != nullptr};
}

ast::Property AstBuilder::build(Rule::PropertyContext* rule) {
  return {build(rule->columnName()), build(rule->value())};
}

std::vector<ast::Property> AstBuilder::build(Rule::PropertiesContext* rule) {
  return buildAll(rule->property());
}

std::vector<ast::Expression> AstBuilder::build(Rule::SplitPointsContext* rule) {
  return build(rule->expressionList());
}

ast::AddColumns AstBuilder::build(Rule::AddColumnsContext* rule) {
  return {.target = build(rule->alter()),
          .ifNotExists = rule->ifNotExists() != nullptr,
          .columns = buildAll(rule->columnDefinition()),
          .properties = buildOrEmpty(rule->properties()),
          .cascadesToAllIndexes = rule->ALL() != nullptr,
          .cascadeIndexes = buildAll(rule->name())};
}

ast::CreateIndex AstBuilder::build(Rule::CreateIndexContext* rule) {
  return {.name = build(rule->name()),
          .table = build(rule->tableName()),
          .ifNotExists = rule->ifNotExists() != nullptr,
          .isUnique = rule->UNIQUE() != nullptr,
          .isLocal = rule->LOCAL() != nullptr,
          .isUncovered = rule->UNCOVERED() != nullptr,
          .isAsync = rule->ASYNC() != nullptr,
          .keys = buildAll(rule->indexKey()),
          .included = buildOrEmpty(rule->columnList()),
          .where = buildIfPresent(rule->where()),
          .whereText = rule->where() ? tokens_.textOf(rule->where()->expression()) : "",
          .properties = buildOrEmpty(rule->properties()),
          .splitPoints = buildOrEmpty(rule->splitPoints())};
}

ast::IndexReference AstBuilder::build(Rule::IndexReferenceContext* rule) {
  return {build(rule->index), buildIfPresent(rule->table), rule->ifExists() != nullptr};
}

ast::AlterIndex AstBuilder::build(Rule::AlterIndexContext* rule) {
  using enum ast::AlterIndex::Action;
  ast::AlterIndex alter{build(rule->indexReference()), None, rule->ASYNC() != nullptr,
                        buildOrEmpty(rule->properties())};
  if (rule->USABLE() || rule->ACTIVE()) alter.action = Usable;
  if (rule->UNUSABLE()) alter.action = Unusable;
  if (rule->DISABLE()) alter.action = Disable;
  if (rule->REBUILD()) alter.action = Rebuild;
  return alter;
}

ast::IndexKey AstBuilder::build(Rule::IndexKeyContext* rule) {
  return {build(rule->expression()), tokens_.textOf(rule->expression()), rule->DESC() != nullptr};
}

}  // namespace bennu::parsing
