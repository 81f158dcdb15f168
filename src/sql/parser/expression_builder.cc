// Builds expressions from their terms, and applies the precedence of operators.
#include <absl/strings/match.h>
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
  if (test->SIMILAR()) return ast::Operator{std::string(operators::matches)};
  if (test->ISNULL() || test->NOTNULL())
    return ast::IsNull{.isNegated = test->NOTNULL() != nullptr};
  if (!test->IS()) return ast::Like{.ignoresCase = test->ILIKE() != nullptr};
  if (test->NULL_()) return ast::IsNull{.isNegated = test->NOT() != nullptr};
  if (test->UNKNOWN()) return ast::IsTruth();
  if (test->DISTINCT()) return ast::IsDistinct();
  return ast::IsTruth{.truth = test->TRUE() != nullptr};
}

// In PostgreSQL, || and the other operators bind less tightly than addition. In Phoenix, they bind
// more tightly.
int precedenceOf(const antlr4::Token* token, Dialect dialect) {
  switch (token->getType()) {
    case Rule::PLUS:
    case Rule::MINUS: return 2;
    case Rule::CONCATENATE:
    case Rule::OTHER_OPERATOR: return dialect == Dialect::Postgres ? 1 : 3;
    case Rule::CARET: return 5;
    default: return 4;
  }
}

bool bindsTighterThanComparison(Rule::TestContext* test) {
  return test->LIKE() || test->ILIKE() || test->SIMILAR() || test->BETWEEN() || test->IN();
}

bool isNumber(const antlr4::Token* token) {
  return token->getType() >= Rule::WHOLE_NUMBER && token->getType() <= Rule::DOUBLE_NUMBER;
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
  const std::vector<Rule::TestContext*> tests = rule->test();
  for (std::size_t i = 0; i < tests.size(); ++i) {
    Rule::TestContext* test = tests[i];
    Rule::TestContext* next = i + 1 < tests.size() ? tests[i + 1] : nullptr;
    if (test->comparison && next && next->comparison)
      failAt(positionOf(next->start), ErrorCode::Syntax,
             "Syntax error: comparisons cannot be chained. Use AND, or brackets.");
    if (test->comparison && !test->quantifier && next && bindsTighterThanComparison(next)) {
      condition = makeNode(nodeOf(test),
                           listOf(std::move(condition), buildTest(build(test->value(0)), next)),
                           positionOf(test->start));
      ++i;
    } else {
      condition = buildTest(std::move(condition), test);
    }
  }
  for (std::size_t left = rule->NOT().size(); left > 0; --left) {
    condition = makeNode(ast::Not(), listOf(std::move(condition)), positionOf(rule->start));
  }
  return condition;
}

// The test is rewritten as TRUE = ANY (SELECT match FROM UNNEST(patterns)).
Expression AstBuilder::buildAnyMatch(Expression patterns,
                                     const std::function<Expression(Expression)>& match) {
  const Position at = patterns.position;
  const ast::Name pattern{"~PATTERN", at};
  patterns =
      makeNode(ast::CastTo{DataType::arrayOf(TypeId::Varchar)}, listOf(std::move(patterns)), at);
  ast::Query matches{
      .from = ast::Source{ast::FunctionSource{
          makeNode(ast::Call{"UNNEST"}, listOf(std::move(patterns)), at), pattern.text}}};
  matches.items.push_back(
      {.expression = match({.node = ast::ColumnName{.name = pattern}, .position = at}),
       .position = at});
  return makeNode(
      ast::Any{Comparison::Equal, std::make_shared<const ast::Query>(std::move(matches))},
      listOf(makeLiteral({TypeId::Boolean, Value::boolean(true)}, at)), at);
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
  const Position at = positionOf(rule->start);
  const auto negatedIf = [&](bool isNegated, Expression test) {
    return isNegated ? makeNode(ast::Not(), listOf(std::move(test)), at) : std::move(test);
  };
  if (rule->quantifier && !rule->comparison) {
    const bool isAll = rule->ALL() != nullptr;
    const auto match = [&](Expression pattern) {
      return negatedIf(isAll != (rule->NOT() != nullptr),
                       makeNode(nodeOf(rule), listOf(subject, std::move(pattern)), at));
    };
    return negatedIf(isAll,
                     withNestedDepth([&] { return buildAnyMatch(build(rule->value(0)), match); }));
  }
  if (rule->quantifier || rule->query() || rule->BIND())
    return withNestedDepth([&] { return buildQuantified(std::move(subject), rule); });
  std::vector<Expression> arguments =
      rule->IN() ? build(rule->expressionList()) : buildAll(rule->value());
  if (rule->SIMILAR())
    arguments = listOf(makeNode(ast::Call{"SIMILAR_TO_ESCAPE"}, std::move(arguments), at));
  arguments.insert(arguments.begin(), std::move(subject));
  return negatedIf(rule->NOT() && !rule->NULL_(), makeNode(nodeOf(rule), std::move(arguments), at));
}

Expression AstBuilder::buildOperator(const antlr4::Token* token, Expression left,
                                     Expression right) {
  const Position at = positionOf(token);
  const std::string symbol = token->getText();
  if (symbol.find('~') == std::string::npos)
    return makeNode(ast::Operator{symbol}, listOf(std::move(left), std::move(right)), at);

  // One tilde matches a regular expression, and two are LIKE.
  const auto match = [&](Expression pattern) {
    const bool ignoresCase = symbol.ends_with('*');
    Expression::Node node = ast::Operator{
        std::string(ignoresCase ? operators::matchesIgnoringCase : operators::matches)};
    if (absl::StrContains(symbol, "~~")) node = ast::Like{ignoresCase};
    Expression test = makeNode(std::move(node), listOf(std::move(left), std::move(pattern)), at);
    return symbol.starts_with('!') ? makeNode(ast::Not(), listOf(std::move(test)), at)
                                   : std::move(test);
  };
  const auto* call = right.as<ast::Call>();
  if (!call || (call->name != "ANY" && call->name != "SOME") || right.arguments.size() != 1)
    return match(std::move(right));
  return withNestedDepth([&] { return buildAnyMatch(std::move(right.arguments[0]), match); });
}

Expression AstBuilder::build(Rule::ValueContext* rule) {
  if (rule->operators.empty()) return build(rule->operand(0));
  std::vector<Expression> operands;
  std::vector<const antlr4::Token*> waiting;
  const auto applyWaiting = [&](int precedence) {
    for (; !waiting.empty() && precedenceOf(waiting.back(), dialect()) >= precedence;
         waiting.pop_back()) {
      Expression right = std::move(operands.back());
      operands.pop_back();
      operands.back() = buildOperator(waiting.back(), std::move(operands.back()), std::move(right));
    }
  };
  auto nextOperator = rule->operators.begin();
  for (Rule::OperandContext* operand : rule->operand()) {
    operands.push_back(build(operand));
    if (nextOperator == rule->operators.end()) break;
    applyWaiting(precedenceOf(*nextOperator, dialect()));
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
  if (!signs.empty() && signs.back()->getType() == Rule::MINUS && isNumber(rule->term()->start) &&
      !(isPostgres() && rule->postfix(0))) {
    const Position at = positionOf(signs.back());
    operand = makeLiteral(numberLiteral("-" + rule->term()->getText(), dialect(), at), at);
    signs = signs.first(signs.size() - 1);
  } else {
    operand = withNestedDepth([&] { return build(rule->term()); });
  }
  for (Rule::PostfixContext* postfix : rule->postfix())
    operand = buildPostfix(std::move(operand), postfix);
  for (const antlr4::Token* sign : std::views::reverse(signs)) {
    const std::string symbol = sign->getText();
    operand = makeNode(ast::Operator{symbol == "~" ? std::string(operators::bitwiseNot) : symbol},
                       listOf(std::move(operand)), positionOf(sign));
  }
  return operand;
}

Expression AstBuilder::buildPostfix(Expression operand, Rule::PostfixContext* rule) {
  const Position at = positionOf(rule->start);
  const auto castIfWritten = [&](Expression value) {
    return rule->type() ? makeNode(ast::CastTo{build(rule->type())}, listOf(std::move(value)),
                                   positionOf(rule->type()->start))
                        : std::move(value);
  };
  if (rule->collation()) {
    checkCollation(rule->collation());
    return operand;
  }
  if (rule->AT()) {
    if (build(rule->name()).text != "TIME")
      failAt(at, ErrorCode::Syntax, "Syntax error: expected AT TIME ZONE.");
    return makeNode(ast::Call{"TIMEZONE"},
                    listOf(castIfWritten(build(rule->term())), std::move(operand)), at);
  }
  if (rule->type()) return castIfWritten(std::move(operand));
  if (rule->index)
    return makeNode(ast::Call{std::string(operators::element)},
                    listOf(std::move(operand), build(rule->index)), positionOf(rule->index->start));
  return makeNode(
      ast::Call{std::string(operators::slice)},
      listOf(std::move(operand), rule->lower ? build(rule->lower) : makeInteger(INT32_MIN, at),
             rule->upper ? build(rule->upper) : makeInteger(INT32_MAX, at)),
      at);
}

}  // namespace bennu::parsing
