// Builds names and expressions, and applies the precedence of operators.
#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/common/limits.h"
#include "base/common/stack_guard.h"
#include "base/functions/operator_names.h"
#include "sql/parser/ast_builder.h"
#include "sql/parser/literals.h"
#include "sql/parser/parser.h"

namespace bennu::parsing {
namespace {

using ast::Expression;

template <typename... Items>
std::vector<Expression> listOf(Items... items) {
  std::vector<Expression> list;
  list.reserve(sizeof...(items));
  (list.push_back(std::move(items)), ...);
  return list;
}

Expression makeLiteral(TypedValue value, Position at) {
  return {.node = ast::Literal{std::move(value)}, .position = at};
}

Comparison comparisonOf(const antlr4::Token* token) {
  switch (token->getType()) {
    case Rule::EQUAL: return Comparison::Equal;
    case Rule::NOT_EQUAL: return Comparison::NotEqual;
    case Rule::LESS: return Comparison::Less;
    case Rule::LESS_OR_EQUAL: return Comparison::LessOrEqual;
    case Rule::GREATER: return Comparison::Greater;
    default: return Comparison::GreaterOrEqual;
  }
}

Expression::Node nodeOf(Rule::TestContext* test) {
  if (test->comparison) return ast::Compare{comparisonOf(test->comparison)};
  if (test->IN()) return ast::In();
  if (test->BETWEEN()) return ast::Between();
  if (test->ISNULL() || test->NOTNULL())
    return ast::IsNull{.isNegated = test->NOTNULL() != nullptr};
  if (!test->IS()) return ast::Like{.ignoresCase = test->ILIKE() != nullptr};
  if (test->NULL_()) return ast::IsNull{.isNegated = test->NOT() != nullptr};
  if (test->UNKNOWN()) return ast::IsTruth();
  if (test->DISTINCT()) return ast::IsDistinct();
  return ast::IsTruth{.truth = test->TRUE() != nullptr};
}

int precedenceOf(const antlr4::Token* token) {
  if (token->getType() == Rule::PLUS || token->getType() == Rule::MINUS) return 1;
  return token->getType() == Rule::CONCATENATE ? 2 : 3;
}

bool isNumber(const antlr4::Token* token) {
  return token->getType() >= Rule::WHOLE_NUMBER && token->getType() <= Rule::DOUBLE_NUMBER;
}

// Rewrites SUBSTRING(text FROM start FOR count) and EXTRACT(field FROM date) as plain calls.
void takeFromFor(ast::Call& call, std::vector<Expression>& arguments, std::vector<Expression> rest,
                 Position at) {
  constexpr auto fields =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"YEAR", "YEAR"},
                                                                    {"QUARTER", "QUARTER"},
                                                                    {"MONTH", "MONTH"},
                                                                    {"WEEK", "WEEK"},
                                                                    {"DAY", "DAY"},
                                                                    {"HOUR", "HOUR"},
                                                                    {"MINUTE", "MINUTE"},
                                                                    {"SECOND", "SECOND"},
                                                                    {"DOY", "DAYOFYEAR"},
                                                                    {"ISODOW", "DAYOFWEEK"}});
  if (arguments.size() == 1 && call.name == "SUBSTRING") {
    call.name = operators::substringFrom;
    std::ranges::move(rest, std::back_inserter(arguments));
    return;
  }
  const auto* written = arguments[0].as<ast::ColumnName>();
  for (const auto& [field, function] : fields) {
    if (call.name != "EXTRACT" || arguments.size() > 1 || !written || written->name.text != field)
      continue;
    call.name = function;
    arguments = std::move(rest);
    return;
  }
  failAt(at, ErrorCode::Syntax,
         "Syntax error: FROM belongs in SUBSTRING, TRIM, or EXTRACT of YEAR, QUARTER, MONTH, WEEK, "
         "DAY, HOUR, MINUTE, SECOND, DOY or ISODOW.");
}

Expression buildBinary(Rule::BinaryLiteralContext* rule) {
  const std::string first = rule->start->getText();
  std::string digits = first.substr(2, first.size() - 3);
  for (auto* more : rule->STRING()) digits += unquoteString(more->getText());
  const Position at = positionOf(rule->start);
  return makeLiteral(binaryLiteral(first.front(), std::move(digits), at), at);
}

}  // namespace

Expression AstBuilder::makeNode(Expression::Node node, std::vector<Expression> arguments,
                                Position at) {
  int depth = 1;
  for (const Expression& argument : arguments) depth = std::max(depth, argument.depth + 1);
  if (depth > limits::expressionDepth) {
    failAt(at, ErrorCode::LimitExceeded, "The expression is more than {} operators deep.",
           limits::expressionDepth);
  }
  deepest_ = std::max(deepest_, depth);
  return {std::move(node), std::move(arguments), at, depth};
}

Expression AstBuilder::joined(Expression::Node connective, std::vector<Expression> terms) {
  if (terms.size() == 1) return std::move(terms.front());
  const Position at = terms.front().position;
  return makeNode(std::move(connective), std::move(terms), at);
}

template <typename Build>
Expression AstBuilder::withNestedDepth(Build buildWhole) {
  const int deepestBefore = std::exchange(deepest_, 0);
  Expression whole = buildWhole();
  whole.depth = std::max(whole.depth, deepest_);
  deepest_ = std::max(deepest_, deepestBefore);
  return whole;
}

ast::Name AstBuilder::nameOf(const antlr4::Token* token) {
  ast::Name name{foldName(token->getText()), positionOf(token),
                 token->getType() == Rule::QUOTED_NAME};
  if (name.text.empty()) failAt(name.position, ErrorCode::Syntax, "Syntax error: a name is empty.");
  return name;
}

ast::Name AstBuilder::build(Rule::NameContext* rule) { return nameOf(rule->start); }

std::string AstBuilder::build(Rule::AliasContext* rule) { return nameOf(rule->stop).text; }

ast::TableName AstBuilder::build(Rule::TableNameContext* rule) {
  ast::TableName table{.name = nameOf(rule->stop)};
  if (rule->DOT())
    table.schema = rule->start->getType() == Rule::DEFAULT ? "" : nameOf(rule->start).text;
  table.name.position = positionOf(rule->start);
  return table;
}

ast::ColumnName AstBuilder::build(Rule::ColumnNameContext* rule) {
  ast::ColumnName column{.name = nameOf(rule->stop)};
  for (Rule::NameContext* part : rule->name()) {
    if (part->start != rule->stop) column.qualifiers.push_back(build(part).text);
  }
  column.name.position = positionOf(rule->start);
  return column;
}

std::vector<ast::ColumnName> AstBuilder::build(Rule::ColumnListContext* rule) {
  return buildAll(rule->columnName());
}

std::vector<ast::Name> AstBuilder::build(Rule::NameListContext* rule) {
  std::vector<ast::Name> names;
  for (Rule::NameContext* name : rule->name()) names.push_back(build(name));
  return names;
}

DataType AstBuilder::build(Rule::TypeContext* rule) {
  const auto size = [&](std::size_t index) {
    auto* digits = rule->WHOLE_NUMBER(index);
    return digits ? std::optional(digits->getText()) : std::nullopt;
  };
  std::string name = build(rule->name(0)).text;
  if (rule->ZONE() && (!name.starts_with("TIME") || build(rule->name(1)).text != "TIME"))
    failAt(positionOf(rule->start), ErrorCode::Syntax,
           "Syntax error: only TIME and TIMESTAMP can be WITH or WITHOUT TIME ZONE.");
  if (rule->secondWord) name += ' ' + nameOf(rule->secondWord).text;
  const DataType type = declaredType(name, size(0), size(1), positionOf(rule->start));
  if (!rule->arraySuffix()) return type;
  if (type.id >= TypeId::VarbinaryEncoded) {
    failAt(positionOf(rule->start), ErrorCode::BadElementType, "There is no ARRAY of {}.", name);
  }
  return DataType::arrayOf(type);
}

std::vector<Expression> AstBuilder::build(Rule::ExpressionListContext* rule) {
  return buildAll(rule->expression());
}

Expression AstBuilder::build(Rule::ExpressionContext* rule) {
  if (rule->connectives.empty()) return build(rule->condition(0));
  const std::vector<Rule::ConditionContext*> conditions = rule->condition();
  std::vector<Expression> alternatives;
  std::vector<Expression> terms;
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    terms.push_back(build(conditions[i]));
    if (i == rule->connectives.size() || rule->connectives[i]->getType() == Rule::OR) {
      alternatives.push_back(joined(ast::And(), std::exchange(terms, {})));
    }
  }
  return joined(ast::Or(), std::move(alternatives));
}

Expression AstBuilder::build(Rule::ConditionContext* rule) {
  Expression condition = build(rule->value());
  if (rule->test()) condition = buildTest(std::move(condition), rule->test());
  for (std::size_t left = rule->NOT().size(); left > 0; --left) {
    condition = makeNode(ast::Not(), listOf(std::move(condition)), positionOf(rule->start));
  }
  return condition;
}

// Rewrites x > ALL (...) as NOT (x <= ANY (...)), and x IN (...) as x = ANY (...).
Expression AstBuilder::buildQuantified(Expression subject, Rule::TestContext* rule) {
  const Position at = positionOf(rule->start);
  ast::Any any{rule->IN() ? Comparison::Equal : comparisonOf(rule->comparison)};
  if (rule->ALL()) any.comparison = negated(any.comparison);

  std::vector<Expression> arguments = listOf(std::move(subject));
  if (rule->query()) {
    any.query = buildShared(rule->query());
  } else {
    arguments.push_back(rule->BIND() ? buildToken(rule->stop) : build(rule->value(0)));
  }
  Expression test = makeNode(std::move(any), std::move(arguments), at);
  if (!rule->ALL() && !rule->NOT()) return test;
  return makeNode(ast::Not(), listOf(std::move(test)), at);
}

Expression AstBuilder::buildTest(Expression subject, Rule::TestContext* rule) {
  if (rule->quantifier || rule->query() || rule->BIND())
    return withNestedDepth([&] { return buildQuantified(std::move(subject), rule); });

  std::vector<Expression> arguments =
      rule->IN() ? build(rule->expressionList()) : buildAll(rule->value());
  arguments.insert(arguments.begin(), std::move(subject));
  const Position at = positionOf(rule->start);
  Expression test = makeNode(nodeOf(rule), std::move(arguments), at);
  if (!rule->NOT() || rule->NULL_()) return test;
  return makeNode(ast::Not(), listOf(std::move(test)), at);
}

Expression AstBuilder::build(Rule::ValueContext* rule) {
  if (rule->operators.empty()) return build(rule->operand(0));
  std::vector<Expression> operands;
  std::vector<const antlr4::Token*> waiting;
  const auto applyWaiting = [&](int precedence) {
    for (; !waiting.empty() && precedenceOf(waiting.back()) >= precedence; waiting.pop_back()) {
      Expression right = std::move(operands.back());
      operands.pop_back();
      operands.back() = makeNode(ast::Operator{waiting.back()->getText()},
                                 listOf(std::move(operands.back()), std::move(right)),
                                 positionOf(waiting.back()));
    }
  };
  auto nextOperator = rule->operators.begin();
  for (Rule::OperandContext* operand : rule->operand()) {
    operands.push_back(build(operand));
    if (nextOperator == rule->operators.end()) break;
    applyWaiting(precedenceOf(*nextOperator));
    waiting.push_back(*nextOperator++);
  }
  applyWaiting(0);
  return std::move(operands.front());
}

Expression AstBuilder::build(Rule::OperandContext* rule) {
  std::span<antlr4::Token* const> signs = rule->signs;
  Expression operand;
  // The minus sign is made part of the literal, because the absolute value of the smallest BIGINT
  // is not a BIGINT.
  if (!signs.empty() && signs.back()->getType() == Rule::MINUS && isNumber(rule->term()->start)) {
    const Position at = positionOf(signs.back());
    operand = makeLiteral(numberLiteral("-" + rule->term()->getText(), at), at);
    signs = signs.first(signs.size() - 1);
  } else {
    operand = withNestedDepth([&] { return build(rule->term()); });
  }
  for (Rule::ValueContext* index : rule->value()) {
    operand = makeNode(ast::Call{"ARRAY_ELEM"}, listOf(std::move(operand), build(index)),
                       positionOf(index->start));
  }
  for (Rule::TypeContext* type : rule->type())
    operand =
        makeNode(ast::CastTo{build(type)}, listOf(std::move(operand)), positionOf(type->start));
  for (const antlr4::Token* sign : std::views::reverse(signs)) {
    operand =
        makeNode(ast::Operator{sign->getText()}, listOf(std::move(operand)), positionOf(sign));
  }
  return operand;
}

Expression AstBuilder::buildToken(const antlr4::Token* token) {
  const Position at = positionOf(token);
  switch (token->getType()) {
    case Rule::BIND: return {.node = ast::Bind{tokens_.bindIndex(token)}, .position = at};
    case Rule::NULL_: return makeLiteral({}, at);
    case Rule::TRUE: return makeLiteral({TypeId::Boolean, Value::boolean(true)}, at);
    case Rule::FALSE: return makeLiteral({TypeId::Boolean, Value::boolean(false)}, at);
    case Rule::STRING:
      return makeLiteral({TypeId::Varchar, Value(unquoteString(token->getText()))}, at);
    default: return makeLiteral(numberLiteral(token->getText(), at), at);
  }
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

Expression AstBuilder::buildCall(Rule::CallContext* rule) {
  const Position at = positionOf(rule->start);
  ast::Call call{.name = build(rule->name()).text,
                 .isDistinct = rule->DISTINCT() != nullptr,
                 .hasStar = rule->STAR() != nullptr};
  std::vector<Expression> arguments = buildOrEmpty(rule->expressionList());
  if (auto* fromFor = rule->fromFor()) {
    std::vector<Expression> rest = buildAll(fromFor->expression());
    if (!fromFor->FROM())
      rest.insert(rest.begin(), makeLiteral({TypeId::Integer, Value(std::int64_t{1})}, at));
    takeFromFor(call, arguments, std::move(rest), at);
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
  const auto trims = [&](bool isTrimmed) {
    return makeLiteral({TypeId::Boolean, Value::boolean(isTrimmed)}, at);
  };
  return makeNode(
      ast::Call{std::string(operators::trim)},
      listOf(build(rule->value().back()),
             rule->unwanted ? build(rule->unwanted)
                            : makeLiteral({TypeId::Varchar, Value(std::string(" "))}, at),
             trims(!rule->TRAILING()), trims(!rule->LEADING())),
      at);
}

Expression AstBuilder::build(Rule::TermContext* rule) {
  checkStackDepth();
  const Position at = positionOf(rule->start);
  if (auto* simple = dynamic_cast<Rule::SimpleTermContext*>(rule)) return buildToken(simple->token);
  if (auto* column = dynamic_cast<Rule::ColumnContext*>(rule)) {
    return {.node = build(column->columnName()), .position = at};
  }
  if (auto* brackets = dynamic_cast<Rule::BracketsContext*>(rule)) {
    return joined(ast::Row(), build(brackets->expressionList()));
  }
  if (auto* call = dynamic_cast<Rule::CallContext*>(rule)) return buildCall(call);
  if (auto* trim = dynamic_cast<Rule::TrimContext*>(rule)) return buildTrim(trim);
  if (auto* position = dynamic_cast<Rule::PositionContext*>(rule)) {
    return makeNode(ast::Call{"INSTR"},
                    listOf(build(position->value(1)), build(position->value(0))), at);
  }
  if (auto* subquery = dynamic_cast<Rule::SubqueryContext*>(rule)) {
    return {.node = ast::Subquery{buildShared(subquery->query()), subquery->EXISTS() != nullptr},
            .position = at};
  }
  if (auto* array = dynamic_cast<Rule::ArrayContext*>(rule))
    return makeNode(ast::Array(), buildOrEmpty(array->expressionList()), at);
  if (auto* interval = dynamic_cast<Rule::IntervalContext*>(rule)) {
    return makeNode(ast::Interval{build(interval->name()).text},
                    listOf(buildToken(interval->amount)), at);
  }
  if (auto* cast = dynamic_cast<Rule::CastContext*>(rule)) {
    return makeNode(ast::CastTo{build(cast->type())}, listOf(build(cast->expression())), at);
  }
  if (auto* typed = dynamic_cast<Rule::TypedLiteralContext*>(rule)) {
    const std::string text = unquoteString(typed->stop->getText());
    return makeLiteral(typedLiteral(build(typed->name()).text, text, at), at);
  }
  if (auto* value = dynamic_cast<Rule::SequenceValueContext*>(rule)) {
    return makeNode(ast::SequenceValue{build(value->tableName()), value->NEXT() != nullptr},
                    value->count() ? listOf(buildToken(value->count()->start)) : listOf(), at);
  }
  if (auto* binary = dynamic_cast<Rule::BinaryLiteralContext*>(rule)) return buildBinary(binary);
  return buildCase(dynamic_cast<Rule::CaseTermContext*>(rule));
}

}  // namespace bennu::parsing
