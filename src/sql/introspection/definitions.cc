#include "sql/introspection/definitions.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include "base/types/postgres_text.h"
#include "sql/introspection/constraint_listing.h"
#include "sql/parser/parser.h"

namespace bennu::introspection {
namespace {

using postgres::quoteIdentifier;

std::string shownNameOf(const Column& column) {
  return quoteIdentifier(postgres::swapCase(column.name));
}

std::string listOfColumns(const Class& table, const std::vector<ColumnId>& columns) {
  std::vector<std::string> names;
  for (const ColumnId column : columns) {
    if (table.numberOf(column) > 0) names.push_back(shownNameOf(table.table->column(column)));
  }
  return fmt::format("({})", fmt::join(names, ", "));
}

std::string literalOf(const Value& value, const DataType& type) {
  std::string text = postgres::formatText(value, type, postgres::defaultStyle());
  if (type.id == TypeId::Boolean) return text == "t" ? "true" : "false";
  if (type.isNumber() && text.find_first_not_of("0123456789.") == std::string::npos) return text;
  const char* padded = type.isArray() ? "bpchar[]" : "bpchar";
  const std::string typeName =
      type.scalarType().id == TypeId::Char ? padded : postgres::formatType(postgres::oidOf(type));
  return fmt::format("'{}'::{}", absl::StrReplaceAll(text, {{"'", "''"}}), typeName);
}

// Tools compare a default with what they wrote, so a number keeps its spelling, and a quoted one
// its quotes.
std::string constantDefaultOf(const Column& column) {
  static const LazyRE2 number = {R"(('?)(\d+(?:\.\d+)?)'?)"};
  std::string quote;
  std::string digits;
  if (!column.type.isNumber() || column.type.id == TypeId::Integer ||
      !RE2::FullMatch(column.defaultText, *number, &quote, &digits))
    return literalOf(column.constantDefault(), column.type);
  if (quote.empty()) return digits;
  const bool isFraction =
      column.type.id == TypeId::Decimal && digits.find('.') != std::string::npos;
  return isFraction
             ? digits
             : fmt::format("'{}'::{}", digits, postgres::formatType(postgres::oidOf(column.type)));
}

// PostgreSQL prints a lone call in lower case, and without brackets round it.
std::string expressionDefaultOf(const std::string& written) {
  static const LazyRE2 call = {R"([(\s]*(\w+)\(\)[)\s]*)"};
  std::string name;
  return RE2::FullMatch(written, *call, &name) ? absl::AsciiStrToLower(name) + "()" : written;
}

void collectSequences(const ast::Expression& expression,
                      std::vector<std::vector<std::string>>& names) {
  if (const auto* value = expression.as<ast::SequenceValue>()) {
    const auto& [schema, name] = value->sequence;
    names.push_back(schema ? std::vector{*schema, name.text} : std::vector{name.text});
  }
  if (const auto* call = expression.as<ast::Call>();
      call && call->name == "NEXTVAL" && expression.arguments.size() == 1) {
    const ast::Expression* name = expression.arguments.data();
    while (name->as<ast::CastTo>()) name = name->arguments.data();
    if (const auto* literal = name->as<ast::Literal>(); literal && literal->value.type.isText())
      names.push_back(splitName(literal->value.value.as<std::string_view>()));
  }
  for (const ast::Expression& argument : expression.arguments) collectSequences(argument, names);
}

}  // namespace

std::string defaultOf(const Viewpoint& view, const Column& column) {
  if (column.identity && !column.identity->isSerial) return "";
  if (!column.hasDefaultExpression())
    return column.constantDefault().isNull() ? "" : constantDefaultOf(column);
  const std::vector<std::string> name =
      isNextValue(column) ? sequencesInDefault(column).front() : std::vector<std::string>();
  const Class* sequence =
      name.empty()
          ? nullptr
          : view.objects().findClass(
                {name.size() > 1 ? name.front() : column.writtenDefault->schema, name.back()});
  return sequence ? fmt::format("nextval({}::regclass)",
                                postgres::quoteLiteral(view.sqlNameOf(*sequence)))
                  : expressionDefaultOf(column.writtenDefault->expression);
}

std::vector<std::vector<std::string>> sequencesInDefault(const Column& column) {
  std::vector<std::vector<std::string>> names;
  if (column.hasDefaultExpression())
    collectSequences(
        parseExpression(column.writtenDefault->expression, column.writtenDefault->dialect), names);
  return names;
}

std::vector<std::string> indexColumnsOf(const Class& index) {
  std::vector<std::string> texts;
  for (const KeyPart& part : index.keyParts()) {
    const Column& column = index.table->column(part.column);
    if (!column.storedExpression) {
      texts.push_back(shownNameOf(column));
      continue;
    }
    // Only a call needs no brackets as the key of an index.
    const std::string& text = column.storedExpression->text;
    const bool isCall =
        parseExpression(text, column.storedExpression->origin.dialect).as<ast::Call>() &&
        text.ends_with(')');
    texts.push_back(isCall ? text : '(' + text + ')');
  }
  for (const ColumnId column : index.includedColumns())
    texts.push_back(shownNameOf(index.table->column(column)));
  return texts;
}

std::string qualifiedNameOf(const Class& entry) {
  return quoteIdentifier(entry.schema->name) + '.' + quoteIdentifier(entry.name);
}

std::string indexDefinitionOf(const Class& index, const std::string& tableName) {
  const std::vector<KeyPart> parts = index.keyParts();
  std::vector<std::string> keys = indexColumnsOf(index);
  keys.resize(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) keys[i] += parts[i].isDescending ? " DESC" : "";
  const IndexKind kind = index.index ? index.index->kind : IndexKind::Global;
  std::string text =
      kind == IndexKind::Fulltext
          ? fmt::format("CREATE FULLTEXT INDEX {} ON {} ({}) WITH (analyzer='{}')",
                        quoteIdentifier(index.name), tableName, keys.front(), index.index->analyzer)
          : fmt::format("CREATE {}INDEX {} ON {} USING {} ({})",
                        !index.index || index.index->isUnique ? "UNIQUE " : "",
                        quoteIdentifier(index.name), tableName,
                        kind == IndexKind::Inverted ? "gin" : "btree", fmt::join(keys, ", "));
  if (!index.includedColumns().empty())
    text += " INCLUDE " + listOfColumns(index, index.includedColumns());
  return index.index && index.index->condition
             ? fmt::format("{} WHERE ({})", text, index.index->condition->text)
             : text;
}

std::string constraintDefinitionOf(const Viewpoint& view, const Constraint& constraint) {
  const std::string columns = listOfColumns(*constraint.table, constraint.columns);
  if (constraint.check) return fmt::format("CHECK (({}))", constraint.check->violation.text);
  if (!constraint.key)
    return (constraint.kind == Constraint::Unique ? "UNIQUE " : "PRIMARY KEY ") + columns;
  return fmt::format("FOREIGN KEY {} REFERENCES {}{}{}", columns,
                     view.sqlNameOf(*constraint.parent),
                     listOfColumns(*constraint.parent, constraint.key->parentColumns),
                     textOfRules(constraint.key->rules));
}

std::string viewDefinitionOf(const Class& view) {
  const auto& definition = view.table->as<ViewDefinition>();
  if (definition.columnNames.empty()) return ' ' + definition.text + ';';
  std::vector<std::string> names;
  for (const ListedColumn& each : view.columns) names.push_back(shownNameOf(*each.column));
  return fmt::format(" SELECT * FROM ({}) AS {} ({});", definition.text, quoteIdentifier(view.name),
                     fmt::join(names, ", "));
}

std::vector<std::string> accessListOf(const std::string& owner, const std::vector<Grant>& grants,
                                      Privileges all) {
  std::vector<std::string> items;
  const auto add = [&](const std::string& user, Privileges held) {
    std::string letters;
    for (std::size_t bit = 0; bit < privileges::letters.size(); ++bit) {
      if ((held >> bit & 1U) != 0) letters += privileges::letters[bit];
    }
    if (held != 0)
      items.push_back(fmt::format("{}={}/{}", user.empty() ? "" : quoteIdentifier(user), letters,
                                  quoteIdentifier(owner)));
  };
  add(owner, all);
  for (const Grant& grant : grants) {
    if (grant.user != owner) add(grant.user, grant.granted & all);
  }
  return items;
}

DataType typeOfSequence(const SequenceRecord& record) {
  const auto hasLimitOf = [&](const DataType& type) {
    return record.lowest >= type.lowest() && record.highest <= type.highest() &&
           (record.highest == type.highest() || record.lowest == type.lowest());
  };
  if (hasLimitOf(TypeId::SmallInt)) return TypeId::SmallInt;
  return hasLimitOf(TypeId::Integer) ? TypeId::Integer : TypeId::BigInt;
}

bool isNextValue(const Column& column) {
  if (sequencesInDefault(column).size() != 1) return false;
  const ast::Expression expression =
      parseExpression(column.writtenDefault->expression, column.writtenDefault->dialect);
  const auto* value = expression.as<ast::SequenceValue>();
  return value ? value->advances && expression.arguments.empty()
               : expression.as<ast::Call>() && expression.as<ast::Call>()->name == "NEXTVAL";
}

}  // namespace bennu::introspection
