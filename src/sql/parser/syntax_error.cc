#include "sql/parser/syntax_error.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/common/name_suggestions.h"
#include "base/common/text.h"
#include "sql/parser/token_stream.h"

namespace bennu::parsing {
namespace {

using antlr4::misc::IntervalSet;
using grammar::SqlParser;

bool has(const IntervalSet& tokens, std::size_t type) { return tokens.contains(type); }

IntervalSet firstTokensOf(antlr4::Parser* parser, std::size_t rule) {
  const antlr4::atn::ATN& grammar = parser->getATN();
  return grammar.nextTokens(grammar.ruleToStartState[rule]);
}

std::string describeToken(antlr4::Parser* parser, std::size_t type) {
  switch (type) {
    case antlr4::Token::EOF: return "the end of the statement";
    case SqlParser::NOT_EQUAL: return "'<>'";
    case SqlParser::BIND: return "a bind";
    case SqlParser::WHOLE_NUMBER: return "a whole number";
    case SqlParser::STRING: return "a string";
    case SqlParser::INTERVAL_UNIT: return "a unit";
    default: break;
  }
  const std::string quoted(parser->getVocabulary().getDisplayName(type));
  return type < SqlParser::OPEN ? std::string(text::trimRight(text::trimLeft(quoted, "'"), "'"))
                                : quoted;
}

// Describes the expected tokens. Whole classes of tokens are replaced by a name, such as "an
// expression", so that the list stays short.
std::vector<std::string> describeChoices(antlr4::Parser* parser, IntervalSet expected) {
  std::vector<std::string> choices;
  const auto summarise = [&](std::string name, const IntervalSet& tokens) {
    choices.push_back(std::move(name));
    expected = expected.subtract(tokens);
  };
  if (has(expected, SqlParser::DOUBLE_NUMBER)) {
    summarise("an expression", firstTokensOf(parser, SqlParser::RuleExpression));
  } else if (has(expected, SqlParser::NAME)) {
    const bool isAlias = !has(expected, SqlParser::OUTER);
    if (has(expected, SqlParser::WHEN) && has(expected, SqlParser::HAVING))
      expected = expected.subtract(firstTokensOf(parser, SqlParser::RuleReservedWord));
    summarise(isAlias ? "an alias" : "a name",
              firstTokensOf(parser, isAlias ? SqlParser::RuleBareAlias : SqlParser::RuleName));
  }
  if (has(expected, SqlParser::CONCATENATE)) {
    IntervalSet operators = firstTokensOf(parser, SqlParser::RuleTest);
    operators.addAll(IntervalSet::of(SqlParser::PLUS, SqlParser::CONCATENATE));
    operators.add(SqlParser::AND);
    operators.add(SqlParser::OR);
    operators.add(SqlParser::COLLATE);
    operators.add(SqlParser::AT);
    summarise("an operator", operators);
  }
  const bool mayEnd = has(expected, SqlParser::SEMICOLON) || has(expected, antlr4::Token::EOF);
  for (const auto type : expected.toList()) {
    if (type > 0 && type != SqlParser::SEMICOLON) choices.push_back(describeToken(parser, type));
  }
  if (mayEnd) choices.push_back(describeToken(parser, antlr4::Token::EOF));
  return choices;
}

}  // namespace

void StopAtFirstError::sync(antlr4::Parser* parser) {
  if (skippedAt_ != parser->getCurrentToken()) skipped_.clear();
  skippedAt_ = parser->getCurrentToken();
  skipped_.addAll(parser->getExpectedTokensWithinCurrentRule());
}

void StopAtFirstError::reportError(antlr4::Parser* parser,
                                   const antlr4::RecognitionException& error) {
  const auto* deadEnd = dynamic_cast<const antlr4::NoViableAltException*>(&error);
  if (!deadEnd || !deadEnd->getDeadEndConfigs()) {
    stop(parser, error.getOffendingToken(), error.getExpectedTokens());
  }
  // The parser looked ahead, so the error is where its last alternatives failed.
  IntervalSet expected;
  for (const auto& candidate : deadEnd->getDeadEndConfigs()->configs) {
    for (const auto& transition : candidate->state->transitions)
      expected.addAll(transition->label());
  }
  stop(parser, error.getOffendingToken(), expected);
}

antlr4::Token* StopAtFirstError::recoverInline(antlr4::Parser* parser) {
  stop(parser, parser->getCurrentToken(), parser->getExpectedTokens());
}

void StopAtFirstError::stop(antlr4::Parser* parser, const antlr4::Token* found,
                            IntervalSet expected) const {
  if (found == skippedAt_) expected.addAll(skipped_);
  std::vector<std::string> choices = describeChoices(parser, expected);
  const std::string word = text::excerpt(found->getText());

  std::string hint;
  const bool isReserved = found->getType() <= SqlParser::WITH;
  if (found->getType() == SqlParser::NAME) {
    hint = didYouMean(word, choices);
  } else if (isReserved && std::ranges::count(choices, "a name") > 0) {
    hint = fmt::format(" {} is reserved: as a name it needs double quotes.", text::toUpper(word));
  }

  std::string list = choices.empty() ? "something else" : choices.back();
  if (choices.size() > 1) {
    list = fmt::format("{} or {}", fmt::join(choices.begin(), choices.end() - 1, ", "), list);
  }
  const bool isEnd = found->getType() == antlr4::Token::EOF;
  failAt(positionOf(found), ErrorCode::Syntax, "Syntax error at {}: expected {}.{}",
         isEnd ? "the end of the statement" : fmt::format("\"{}\"", word), list, hint);
}

}  // namespace bennu::parsing
