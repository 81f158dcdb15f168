#include "sql/parser/token_stream.h"

#include <absl/strings/numbers.h>

#include <algorithm>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/types/postgres_text.h"
#include "base/types/time_unit.h"
#include "sql/parser/literals.h"
#include "sql/parser/parser.h"

namespace bennu::parsing {
namespace {

using grammar::SqlLexer;

std::string_view checkedText(std::string_view sql) {
  if (sql.size() > limits::statementBytes) {
    fail(ErrorCode::LimitExceeded,
         "The statement is longer than {} MB. Pass large values as binds.",
         limits::statementBytes >> 20);
  }
  requireUtf8(sql);
  return sql;
}

// Returns whether a value can end with `token`. A clauseWord keyword that is used as a name is
// assumed not to end one, which at worst counts a CASE as open for too long.
bool endsValue(const antlr4::Token* token) {
  if (!token) return false;
  const std::size_t type = token->getType();
  const bool isLiteralOrName = type >= SqlLexer::BIND && type <= SqlLexer::QUOTED_NAME;
  const bool isPlainWord = type >= SqlLexer::ABORT && type < SqlLexer::OPEN;
  return isLiteralOrName || isPlainWord || type == SqlLexer::INTERVAL_UNIT ||
         type == SqlLexer::CLOSE || type == SqlLexer::CLOSE_SQUARE || type == SqlLexer::END ||
         type == SqlLexer::NULL_ || type == SqlLexer::TRUE || type == SqlLexer::FALSE;
}

// Throws Syntax for a number such as 0x1F or 1_000, whose end would otherwise be taken for a label.
void refuseNameAfterNumber(const antlr4::Token* before, const antlr4::Token* name) {
  if (!before || before->getType() < SqlLexer::WHOLE_NUMBER ||
      before->getType() > SqlLexer::DOUBLE_NUMBER ||
      before->getStopIndex() + 1 != name->getStartIndex())
    return;
  failAt(positionOf(before), ErrorCode::Syntax,
         "Syntax error: {} is not a number, and a name cannot start with a digit.",
         text::excerpt(before->getText() + name->getText()));
}

void setType(antlr4::Token* token, std::size_t type) {
  dynamic_cast<antlr4::WritableToken&>(*token).setType(type);
}

bool isSpelled(const antlr4::Token* token, std::string_view word) {
  return token && text::equalsIgnoringCase(token->getText(), word);
}

bool hasType(const antlr4::Token* token, std::size_t type) {
  return token && token->getType() == type;
}

std::string_view takeHintWord(std::string_view& text) {
  const std::size_t end = text.starts_with('"') ? std::min(text.find('"', 1), text.size() - 1) + 1
                                                : text.find_first_of(" \t\r\n,()\"");
  const std::string_view word = text.substr(0, std::max<std::size_t>(end, 1));
  text.remove_prefix(word.size());
  return word;
}

// Appends the hints in the text of a hint comment. Never throws, because malformed hints are
// ignored.
void readHints(std::string_view text, std::vector<ast::Hint>& hints) {
  bool isInBrackets = false;
  while (text = text::trimLeft(text, " \t\r\n,"), !text.empty()) {
    const std::string_view word = takeHintWord(text);
    if (word == "(" || word == ")") {
      isInBrackets = word == "(" && !hints.empty();
    } else if (isInBrackets) {
      // Only the last part of a qualified name is kept.
      const std::size_t start = word.starts_with('"') ? 0 : word.rfind('.') + 1;
      if (start < word.size()) hints.back().arguments.push_back(foldName(word.substr(start)));
    } else {
      hints.push_back({.name = text::toUpperAscii(word)});
    }
  }
}

}  // namespace

Position positionOf(const antlr4::Token* token) {
  return {static_cast<int>(token->getLine()), static_cast<int>(token->getCharPositionInLine()) + 1};
}

void requireUtf8(std::string_view sql) {
  for (int line = 1; !sql.empty(); ++line) {
    const std::string_view lineText = sql.substr(0, sql.find('\n'));
    if (!text::isValidUtf8(lineText)) {
      fail(ErrorCode::IllegalData, "Line {} of the SQL is not UTF-8.", line);
    }
    sql.remove_prefix(std::min(lineText.size() + 1, sql.size()));
  }
}

void configure(SqlLexer& lexer, Syntax syntax) {
  lexer.isPostgres = syntax.isPostgres();
  lexer.isPostgresClient = syntax.isPostgresClient;
  lexer.removeErrorListeners();
}

TokenStream::TokenStream(std::string_view sql, Syntax syntax)
    : syntax_(syntax), characters_(checkedText(sql)), lexer_(&characters_), tokens_(&lexer_) {
  configure(lexer_, syntax);
  for (; tokens_.LA(1) != antlr4::Token::EOF; tokens_.consume()) {
    classify(tokens_.LT(1));
    check(tokens_.LT(1));
  }
  tokens_.seek(0);
}

void TokenStream::classify(antlr4::Token* token) {
  antlr4::Token* before = tokens_.LT(-1);
  const auto followsValue = [&] {
    return hasType(before, SqlLexer::NAME) || hasType(before, SqlLexer::QUOTED_NAME) ||
           hasType(before, SqlLexer::STRING) || hasType(before, SqlLexer::CLOSE);
  };
  switch (token->getType()) {
    case SqlLexer::NAME:
      // In Phoenix's dialect, any word after a plain amount is its unit, so that a wrong one is
      // reported.
      if (!hasType(tokens_.LT(-2), SqlLexer::INTERVAL) || before->getType() < SqlLexer::BIND ||
          before->getType() > SqlLexer::STRING)
        break;
      if (findTimeUnit(token->getText()) ||
          (!syntax_.isPostgres() &&
           before->getText().find_first_not_of("0123456789'+-.?:$") == std::string::npos))
        setType(token, SqlLexer::INTERVAL_UNIT);
      break;
    case SqlLexer::DOT:
      if (syntax_.isPostgresClient &&
          (isSpelled(before, "public") || (before && before->getText() == "\"public\"")))
        setType(before, SqlLexer::DEFAULT);
      break;
    case SqlLexer::BIND:
      // After a value, a question mark is JSONB's operator. A keyword such as DATA may be a column.
      if (syntax_.isPostgres() && isSpelled(token, "?") &&
          (followsValue() || hasType(tokens_.LT(2), SqlLexer::STRING) ||
           hasType(tokens_.LT(2), SqlLexer::BIND)))
        setType(token, SqlLexer::OTHER_OPERATOR);
      break;
    case SqlLexer::CLOSE:
      // OPERATOR(pg_catalog.=) is just the operator.
      if (!hasType(tokens_.LT(-2), SqlLexer::DOT) || !isSpelled(tokens_.LT(-5), "OPERATOR") ||
          !isSpelled(tokens_.LT(-3), "pg_catalog"))
        break;
      for (antlr4::Token* wrapper :
           {tokens_.LT(-5), tokens_.LT(-4), tokens_.LT(-3), tokens_.LT(-2), token})
        dynamic_cast<antlr4::WritableToken&>(*wrapper).setChannel(antlr4::Token::HIDDEN_CHANNEL);
      break;
    default: break;
  }
}

void TokenStream::check(const antlr4::Token* token) {
  switch (token->getType()) {
    case SqlLexer::OPEN_SQUARE:
    case SqlLexer::OPEN: ++openBrackets_; break;
    case SqlLexer::CLOSE_SQUARE:
    case SqlLexer::CLOSE: openBrackets_ = std::max(openBrackets_ - 1, 0); break;
    case SqlLexer::CASE: ++openCases_; break;
    case SqlLexer::END:
      // Where a value is expected, END is a column name and does not close a CASE.
      if (endsValue(tokens_.LT(-1))) openCases_ = std::max(openCases_ - 1, 0);
      break;
    case SqlLexer::NAME: refuseNameAfterNumber(tokens_.LT(-1), token); break;
    case SqlLexer::BIND: numberBind(token); break;
    case SqlLexer::UNCLOSED:
      failAt(positionOf(token), ErrorCode::Syntax, "Syntax error: this {} is never closed.",
             token->getText().starts_with("/*") ? "/*" : token->getText().substr(0, 1));
    case SqlLexer::STRAY_CHARACTER:
      failAt(positionOf(token), ErrorCode::Syntax, "Syntax error: {:?} has no meaning here.",
             token->getText());
    default: break;
  }
  if (openBrackets_ + openCases_ > limits::nesting) {
    failAt(positionOf(token), ErrorCode::LimitExceeded,
           "Brackets and CASE are nested more than {} deep.", limits::nesting);
  }
  if (token->getTokenIndex() >= limits::statementTokens) {
    fail(ErrorCode::LimitExceeded, "The statement has more than {} tokens. Use a batch.",
         limits::statementTokens);
  }
}

void TokenStream::numberBind(const antlr4::Token* token) {
  if (token->getText() == "?") unnumberedBinds_.push_back(token->getTokenIndex());
  const std::size_t index = bindIndex(token);
  if (index >= limits::parameters) {
    failAt(positionOf(token), ErrorCode::PositionOutOfRange, "Binds are numbered from 1 to {}.",
           limits::parameters);
  }
  parameterCount_ = std::max(parameterCount_, index + 1);
}

std::size_t TokenStream::bindIndex(const antlr4::Token* token) const {
  const std::string text = token->getText();
  if (text == "?") {
    return std::ranges::lower_bound(unnumberedBinds_, token->getTokenIndex()) -
           unnumberedBinds_.begin();
  }
  std::size_t number = 0;
  return absl::SimpleAtoi(text.substr(1), &number) ? number - 1 : limits::parameters;
}

std::vector<ast::Hint> TokenStream::hintsAfter(const antlr4::Token* keyword) {
  std::vector<ast::Hint> hints;
  for (const antlr4::Token* hint :
       tokens_.getHiddenTokensToRight(keyword->getTokenIndex(), SqlLexer::HINTS)) {
    const std::string text = hint->getText();
    readHints(std::string_view(text).substr(3, text.size() - 5), hints);
  }
  return hints;
}

std::string TokenStream::textOf(const antlr4::ParserRuleContext* rule) {
  std::string text;
  std::size_t copied = rule->start->getStartIndex();
  const auto copyUpTo = [&](std::size_t end) {
    if (copied < end) text += characters_.getText(antlr4::misc::Interval(copied, end - 1));
  };
  const bool respells = syntax_.isPostgresClient && !syntax_.isPostgres();
  for (std::size_t i = rule->start->getTokenIndex(); respells && i <= rule->stop->getTokenIndex();
       ++i) {
    const antlr4::Token* token = tokens_.get(i);
    if (token->getType() != SqlLexer::STRING && token->getType() != SqlLexer::DEFAULT) continue;
    copyUpTo(token->getStartIndex());
    const std::string spelling =
        token->getType() == SqlLexer::STRING
            ? postgres::quoteLiteral(unquoteString(token->getText(), syntax_))
            : "DEFAULT";
    text += spelling.starts_with('E') ? spelling.substr(1) : spelling;
    copied = token->getStopIndex() + 1;
  }
  copyUpTo(rule->stop->getStopIndex() + 1);
  return text;
}

}  // namespace bennu::parsing
