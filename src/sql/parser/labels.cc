#include "sql/parser/labels.h"

#include "base/common/text.h"
#include "base/functions/operator_names.h"
#include "base/types/postgres_types.h"

namespace bennu::parsing {
namespace {

std::string labelOfFirstColumn(const ast::Query& query) {
  if (!query.operands.empty()) return labelOfFirstColumn(query.operands.front());
  if (query.items.empty()) return "COLUMN1";
  const ast::SelectItem& item = query.items.front();
  return item.alias.value_or(item.expression ? postgresLabelOf(*item.expression) : "?COLUMN?");
}

// Returns the name that an expression keeps through a cast, or an empty string if it has none.
std::string ownLabelOf(const ast::Expression& expression) {
  if (const auto* column = expression.as<ast::ColumnName>()) return column->name.text;
  if (const auto* field = expression.as<ast::FieldOf>()) return field->name;
  if (const auto* call = expression.as<ast::Call>()) {
    const bool isSubscript = (call->name == operators::element || call->name == operators::slice) &&
                             !expression.arguments.empty();
    if (isSubscript) return ownLabelOf(expression.arguments.front());
    return call->label.empty() ? call->name : call->label;
  }
  if (const auto* subquery = expression.as<ast::Subquery>()) {
    if (subquery->isExists) return "EXISTS";
    return subquery->isArray ? "ARRAY" : labelOfFirstColumn(*subquery->query);
  }
  if (expression.as<ast::CastTo>() || expression.as<ast::Case>())
    return ownLabelOf(expression.arguments.back());
  if (expression.as<ast::Array>()) return "ARRAY";
  return expression.as<ast::Row>() ? "ROW" : "";
}

}  // namespace

std::string postgresLabelOf(const ast::Expression& expression) {
  if (std::string own = ownLabelOf(expression); !own.empty()) return own;
  if (const auto* cast = expression.as<ast::CastTo>())
    return text::toUpperAscii(postgres::entryOf(cast->type).name);
  if (const auto* call = expression.as<ast::Call>(); call && !expression.arguments.empty())
    return postgresLabelOf(expression.arguments.front());
  if (expression.as<ast::Interval>()) return "INTERVAL";
  return expression.as<ast::Case>() ? "CASE" : "?COLUMN?";
}

}  // namespace bennu::parsing
