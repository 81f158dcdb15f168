// Builds COMMENT, GRANT and REVOKE.
#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"
#include "sql/parser/ast_builder.h"

namespace bennu::parsing {

ast::Object AstBuilder::buildObject(Rule::TableNameContext* rule, const antlr4::Token* kind) {
  using enum ast::Object::Kind;
  const ast::TableName asSchema{.name = buildSchemaName(rule->stop)};
  switch (kind ? kind->getType() : 0) {
    case Rule::SCHEMA: return {Schema, asSchema};
    case Rule::TABLES: return {TablesOfSchema, asSchema};
    case Rule::SEQUENCES: return {SequencesOfSchema, asSchema};
    default: return {Relation, build(rule)};
  }
}

ast::Comment AstBuilder::build(Rule::CommentContext* rule) {
  using enum ast::Object::Kind;
  Rule::ColumnNameContext* written = rule->columnName();
  auto [path, last] = build(written);
  const std::size_t maxQualifiers = rule->COLUMN() ? 2 : 1;
  if (path.size() > maxQualifiers || (rule->COLUMN() && path.empty()) ||
      !rule->CONSTRAINT() != !rule->tableName())
    failAt(last.position, ErrorCode::Syntax,
           "Syntax error: write COMMENT ON COLUMN table.column, or ON CONSTRAINT name ON table.");
  ast::Object object{Relation, {.name = last}};
  if (path.size() == maxQualifiers) object.name.schema = buildSchemaName(written->start).text;
  if (rule->COLUMN()) object = {Column, {object.name.schema, {path.back(), last.position}}, last};
  if (rule->CONSTRAINT()) object = {Constraint, build(rule->tableName()), last};
  if (rule->SCHEMA()) object = {Schema, {.name = buildSchemaName(written->stop)}};
  return {std::move(object), build(rule->value())};
}

ast::ChangePrivileges AstBuilder::build(Rule::GrantContext* rule) {
  ast::ChangePrivileges change{.grants = rule->GRANT() != nullptr, .users = buildAll(rule->name())};
  for (Rule::PrivilegeContext* privilege : rule->privilege()) {
    const ast::Name name = nameOf(privilege->start);
    const auto* found = std::ranges::find(privileges::names, name.text);
    if (found == privileges::names.end())
      failAt(name.position, ErrorCode::Syntax,
             "Syntax error: {} is not a privilege, such as SELECT or USAGE.",
             text::excerpt(name.text));
    change.privileges = change.privileges.value_or(0) | (1U << (found - privileges::names.begin()));
  }
  for (Rule::TableNameContext* name : rule->tableName())
    change.objects.push_back(buildObject(name, rule->kind));
  return change;
}

}  // namespace bennu::parsing
