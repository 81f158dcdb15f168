// Builds the terms of expressions: literals, calls, CASE and subqueries.
#include <algorithm>
#include <array>
#include <utility>

#include "base/common/error.h"
#include "base/common/stack_guard.h"
#include "base/common/text.h"
#include "base/functions/operator_names.h"
#include "base/schema/postgres_names.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/literals.h"

namespace bennu::parsing {
namespace {

using ast::Expression;

// Returns the function of Phoenix's dialect that EXTRACT of a field stands for, or an empty view.
std::string_view functionForField(std::string_view field) {
  constexpr auto plain = std::to_array<std::string_view>(
      {"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND"});
  if (std::ranges::count(plain, field) > 0) return field;
  if (field == "DOY") return "DAYOFYEAR";
  return field == "ISODOW" ? "DAYOFWEEK" : "";
}

Expression buildBinary(Rule::BinaryLiteralContext* rule, Syntax syntax) {
  const Position at = positionOf(rule->start);
  if (syntax.isPostgres())
    failAt(at, ErrorCode::NotSupported,
           "Bit strings are not supported. Write bytes as '\\x00ff'::bytea.");
  const std::string first = rule->start->getText();
  std::string digits = first.substr(2, first.size() - 3);
  for (auto* more : rule->STRING()) digits += unquoteString(more->getText(), syntax);
  return makeLiteral(binaryLiteral(first.front(), std::move(digits), at), at);
}

}  // namespace

Expression AstBuilder::buildToken(const antlr4::Token* token) {
  const Position at = positionOf(token);
  switch (token->getType()) {
    case Rule::BIND: return {.node = ast::Bind{tokens_.bindIndex(token)}, .position = at};
    case Rule::NULL_: return makeLiteral({}, at);
    case Rule::TRUE: return makeLiteral({TypeId::Boolean, Value::boolean(true)}, at);
    case Rule::FALSE: return makeLiteral({TypeId::Boolean, Value::boolean(false)}, at);
    case Rule::STRING: return makeLiteral(stringLiteral(token->getText(), tokens_.syntax()), at);
    default: return makeLiteral(numberLiteral(token->getText(), dialect(), at), at);
  }
}

Expression AstBuilder::buildTypedLiteral(Rule::TypedLiteralContext* rule) {
  const Position at = positionOf(rule->start);
  const DataType type = build(rule->type());
  if (isPostgres() || !type.isInstant())
    return makeNode(ast::CastTo{type}, listOf(buildToken(rule->stop)), at);
  return makeLiteral(typedLiteral(type, unquoteString(rule->stop->getText(), tokens_.syntax()), at),
                     at);
}

// In a range of units, such as HOUR TO MINUTE, only the last one matters, unless it changes how a
// time is read.
Expression AstBuilder::buildInterval(Rule::IntervalContext* rule) {
  const Position at = positionOf(rule->start);
  if (rule->TO() && (!isPostgres() || nameOf(rule->INTERVAL_UNIT()->getSymbol()).text == "MINUTE"))
    failAt(at, ErrorCode::NotSupported,
           "This range of units is not supported. Name the units in the text, as in INTERVAL '1 "
           "minute 2 seconds'.");
  return makeNode(ast::Interval{nameOf(rule->stop).text}, listOf(buildToken(rule->amount)), at);
}

Expression AstBuilder::buildCase(Rule::CaseTermContext* rule) {
  const Position at = positionOf(rule->start);
  std::vector<Expression> arguments;
  if (rule->subject) arguments.push_back(build(rule->subject));
  for (Rule::CaseArmContext* arm : rule->caseArm()) {
    for (Rule::ExpressionContext* part : arm->expression()) arguments.push_back(build(part));
  }
  arguments.push_back(rule->otherwise ? build(rule->otherwise) : makeLiteral({}, at));
  return makeNode(ast::Case{.hasSubject = rule->subject != nullptr}, std::move(arguments), at);
}

// Rewrites the standard's forms of SUBSTRING, OVERLAY and EXTRACT as plain calls.
void AstBuilder::takeFromFor(Rule::FromForContext* rule, ast::Call& call,
                             std::vector<Expression>& arguments) {
  const Position at = arguments[0].position;
  std::vector<Expression> rest = buildAll(rule->expression());
  if (!rule->FROM()) rest.insert(rest.begin(), makeInteger(1, at));
  const bool isKnown = rule->PLACING()
                           ? call.name == "OVERLAY"
                           : call.name == "SUBSTRING" || (call.name == "EXTRACT" && !rule->FOR());
  if (!isKnown || arguments.size() > 1)
    failAt(at, ErrorCode::Syntax,
           "Syntax error: FROM belongs in SUBSTRING, TRIM, OVERLAY or EXTRACT.");
  if (call.name == "SUBSTRING" && !isPostgres()) call.name = operators::substringFrom;
  if (const auto* written = arguments[0].as<ast::ColumnName>(); written && call.name == "EXTRACT") {
    const std::string field = written->name.text;
    arguments.clear();
    if (isPostgres() || functionForField(field).empty()) {
      arguments.push_back(makeText(field, at));
    } else {
      call.name = functionForField(field);
    }
  }
  std::ranges::move(rest, std::back_inserter(arguments));
}

std::vector<Expression> AstBuilder::buildNamedArguments(Rule::NamedArgumentsContext* rule,
                                                        std::string_view function) {
  constexpr auto parameters = std::to_array<std::string_view>(
      {"YEARS", "MONTHS", "WEEKS", "DAYS", "HOURS", "MINS", "SECS"});
  const Position at = positionOf(rule->start);
  if (function != "MAKE_INTERVAL")
    failAt(at, ErrorCode::NotSupported, "Only MAKE_INTERVAL takes its arguments by name.");
  std::vector<Expression> arguments(parameters.size(), makeInteger(0, at));
  const std::vector<ast::Name> names = buildAll(rule->name());
  std::vector<Expression> values = buildAll(rule->expression());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto* parameter = std::ranges::find(parameters, names[i].text);
    if (parameter == parameters.end())
      failAt(names[i].position, ErrorCode::FunctionNotFound, "{} has no parameter {}.", function,
             text::excerpt(names[i].text));
    arguments[parameter - parameters.begin()] = std::move(values[i]);
  }
  return arguments;
}

ast::Call AstBuilder::callNamed(Rule::TableNameContext* rule) {
  const auto [schema, name] = build(rule);
  if (schema && !schema->empty() && schema != postgres::catalogSchema &&
      schema != postgres::informationSchema)
    failAt(name.position, ErrorCode::FunctionNotFound, "There is no function {}.",
           text::excerpt(rule->getText()));
  return {isPostgres() && name.text == "TRIM" ? "BTRIM" : name.text};
}

Expression AstBuilder::buildCall(Rule::CallContext* rule) {
  const Position at = positionOf(rule->start);
  ast::Call call = callNamed(rule->tableName());
  call.isDistinct = rule->DISTINCT() != nullptr;
  call.hasStar = rule->STAR() != nullptr;
  std::vector<Expression> arguments = rule->namedArguments()
                                          ? buildNamedArguments(rule->namedArguments(), call.name)
                                          : buildOrEmpty(rule->expressionList());
  if (rule->start->getType() == Rule::ROW && !arguments.empty())
    return makeNode(ast::Row(), std::move(arguments), at);
  if (rule->fromFor()) takeFromFor(rule->fromFor(), call, arguments);
  for (ast::SortKey& key : buildOrEmpty(rule->orderBy())) {
    arguments.push_back(std::move(key.expression));
    call.order.push_back({key.isDescending, key.nullsLast});
  }
  if (auto* within = rule->withinGroup()) {
    arguments.push_back(build(within->expression()));
    call.isOrdered = true;
    call.isDescending = within->DESC() != nullptr;
  }
  if (auto* over = rule->over()) {
    call.window = std::make_shared<const ast::Window>(over->name() ? buildNamedWindow(over->name())
                                                                   : build(over->window()));
  }
  if (rule->where()) {
    arguments.push_back(build(rule->where()));
    call.hasFilter = true;
  }
  return makeNode(std::move(call), std::move(arguments), at);
}

Expression AstBuilder::buildTrim(Rule::TrimContext* rule) {
  const Position at = positionOf(rule->start);
  std::vector<Expression> arguments = listOf(
      build(rule->value().back()), rule->unwanted ? build(rule->unwanted) : makeText(" ", at));
  if (isPostgres()) {
    const char* oneSided = rule->LEADING() ? "LTRIM" : "RTRIM";
    return makeNode(ast::Call{rule->LEADING() || rule->TRAILING() ? oneSided : "BTRIM"},
                    std::move(arguments), at);
  }
  for (const bool isTrimmed : {!rule->TRAILING(), !rule->LEADING()})
    arguments.push_back(makeLiteral({TypeId::Boolean, Value::boolean(isTrimmed)}, at));
  return makeNode(ast::Call{std::string(operators::trim)}, std::move(arguments), at);
}

Expression AstBuilder::build(Rule::TermContext* rule) {
  checkStackDepth();
  const Position at = positionOf(rule->start);
  if (auto* simple = dynamic_cast<Rule::SimpleTermContext*>(rule)) return buildToken(simple->token);
  if (auto* column = dynamic_cast<Rule::ColumnContext*>(rule))
    return {.node = build(column->columnName()), .position = at};
  if (auto* brackets = dynamic_cast<Rule::BracketsContext*>(rule)) {
    Expression inner = joined(ast::Row(), build(brackets->expressionList()));
    return brackets->name()
               ? makeNode(ast::FieldOf{build(brackets->name()).text}, listOf(std::move(inner)), at)
               : std::move(inner);
  }
  if (auto* call = dynamic_cast<Rule::CallContext*>(rule)) return buildCall(call);
  if (auto* trim = dynamic_cast<Rule::TrimContext*>(rule)) return buildTrim(trim);
  if (auto* position = dynamic_cast<Rule::PositionContext*>(rule)) {
    return makeNode(ast::Call{.name = isPostgres() ? "STRPOS" : "INSTR", .label = "POSITION"},
                    listOf(build(position->value(1)), build(position->value(0))), at);
  }
  if (auto* subquery = dynamic_cast<Rule::SubqueryContext*>(rule)) {
    return {.node = ast::Subquery{buildShared(subquery->query()), subquery->EXISTS() != nullptr,
                                  subquery->ARRAY() != nullptr},
            .position = at};
  }
  if (auto* array = dynamic_cast<Rule::ArrayContext*>(rule))
    return makeNode(ast::Array(), buildOrEmpty(array->expressionList()), at);
  if (auto* interval = dynamic_cast<Rule::IntervalContext*>(rule)) return buildInterval(interval);
  if (auto* cast = dynamic_cast<Rule::CastContext*>(rule))
    return makeNode(ast::CastTo{build(cast->type())}, listOf(build(cast->expression())), at);
  if (auto* typed = dynamic_cast<Rule::TypedLiteralContext*>(rule)) return buildTypedLiteral(typed);
  if (auto* value = dynamic_cast<Rule::SequenceValueContext*>(rule)) {
    return makeNode(ast::SequenceValue{build(value->tableName()), value->NEXT() != nullptr},
                    value->count() ? listOf(buildToken(value->count()->start)) : listOf(), at);
  }
  if (auto* binary = dynamic_cast<Rule::BinaryLiteralContext*>(rule))
    return buildBinary(binary, tokens_.syntax());
  return buildCase(dynamic_cast<Rule::CaseTermContext*>(rule));
}

}  // namespace bennu::parsing
