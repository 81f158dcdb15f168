// Builds names and types.
#include <algorithm>
#include <array>

#include "base/common/error.h"
#include "base/schema/table.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/literals.h"
#include "sql/parser/parser.h"

namespace bennu::parsing {

ast::Name AstBuilder::nameOf(const antlr4::Token* token) {
  ast::Name name{foldName(token->getText(), dialect()), positionOf(token),
                 token->getType() == Rule::QUOTED_NAME};
  if (name.text.empty()) failAt(name.position, ErrorCode::Syntax, "Syntax error: a name is empty.");
  return name;
}

ast::Name AstBuilder::build(Rule::NameContext* rule) { return nameOf(rule->start); }

std::string AstBuilder::build(Rule::AliasContext* rule) { return nameOf(rule->stop).text; }

ast::Name AstBuilder::buildSchemaName(const antlr4::Token* token) {
  ast::Name name = nameOf(token);
  if (token->getType() == Rule::DEFAULT ||
      (tokens_.syntax().isPostgresClient && name.text == "PUBLIC"))
    name.text.clear();
  if (isPostgres() && name.text == "PG_TEMP") name.text = temporarySchema;
  return name;
}

ast::TableName AstBuilder::build(Rule::TableNameContext* rule) {
  ast::TableName table{.name = nameOf(rule->stop)};
  if (rule->DOT()) table.schema = buildSchemaName(rule->start).text;
  table.name.position = positionOf(rule->start);
  return table;
}

std::vector<std::string> AstBuilder::buildQualifiers(std::span<Rule::NameContext* const> parts) {
  std::vector<std::string> qualifiers;
  for (Rule::NameContext* part : parts) qualifiers.push_back(build(part).text);
  if (parts.size() > 1 && parts[0]->start->getType() == Rule::DEFAULT) qualifiers[0].clear();
  return qualifiers;
}

ast::ColumnName AstBuilder::build(Rule::ColumnNameContext* rule) {
  std::vector<Rule::NameContext*> parts = rule->name();
  if (parts.back()->start == rule->stop) parts.pop_back();
  if (parts.size() != rule->DOT().size())
    failAt(positionOf(rule->start), ErrorCode::Syntax,
           "Syntax error: a reserved word needs double quotes to be a qualifier.");
  ast::ColumnName column{buildQualifiers(parts), nameOf(rule->stop)};
  column.name.position = positionOf(rule->start);
  return column;
}

std::vector<ast::ColumnName> AstBuilder::build(Rule::ColumnListContext* rule) {
  return buildAll(rule->columnName());
}

std::vector<ast::Name> AstBuilder::build(Rule::NameListContext* rule) {
  return buildAll(rule->name());
}

DataType AstBuilder::build(Rule::TypeContext* rule) {
  const Position at = positionOf(rule->start);
  const auto size = [&](std::size_t index) {
    auto* digits = rule->WHOLE_NUMBER(index);
    return digits ? std::optional(digits->getText()) : std::nullopt;
  };
  const ast::Name written = build(rule->typeName);
  std::string name = written.text;
  if (rule->secondWord) name += ' ' + nameOf(rule->secondWord).text;
  if (rule->ZONE() && (!name.starts_with("TIME") || build(rule->time).text != "TIME"))
    failAt(at, ErrorCode::Syntax,
           "Syntax error: only TIME and TIMESTAMP can be WITH or WITHOUT TIME ZONE.");
  if (rule->WITH() && isPostgres()) name += "TZ";
  const bool isInternalChar = isPostgres() && name == "CHAR" && (written.isQuoted || rule->DOT());
  const DataType type = isInternalChar ? DataType(TypeId::Varchar, Domain::InternalChar)
                                       : declaredType(name, size(0), size(1), dialect(), at);
  if (!rule->arraySuffix()) return type;
  if (type.isArray()) failAt(at, ErrorCode::BadElementType, "There is no ARRAY of {}.", name);
  return DataType::arrayOf(type);
}

void AstBuilder::checkCollation(Rule::CollationContext* rule) {
  constexpr auto bytewise =
      std::to_array<std::string_view>({"C", "POSIX", "DEFAULT", "UCS_BASIC", "C.UTF8", "C.UTF-8"});
  if (!rule || std::ranges::count(bytewise, text::toUpperAscii(nameOf(rule->stop).text)) > 0)
    return;
  failAt(positionOf(rule->stop), ErrorCode::NotSupported,
         "The collation {} is not supported. Text sorts by code point, as in the collation C.",
         text::excerpt(rule->stop->getText()));
}

}  // namespace bennu::parsing
