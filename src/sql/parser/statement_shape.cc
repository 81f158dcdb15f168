#include "sql/parser/statement_shape.h"

#include <absl/strings/match.h>
#include <algorithm>

#include "base/common/text.h"
#include "sql/parser/literals.h"
#include "sql/parser/token_stream.h"

namespace bennu {
namespace {

using grammar::SqlLexer;

bool isAmong(std::size_t type, std::initializer_list<std::size_t> types) {
  return std::ranges::count(types, type) > 0;
}

bool mayHaveShape(std::string_view sql) {
  constexpr std::size_t longestSql = 2048;
  constexpr auto verbs =
      std::to_array<std::string_view>({"SELECT", "INSERT", "UPSERT", "UPDATE", "DELETE"});
  const std::string_view start = text::trimWhitespace(sql);
  return sql.size() <= longestSql &&
         std::ranges::any_of(
             verbs,
             [&](std::string_view verb) { return absl::StartsWithIgnoreCase(start, verb); }) &&
         text::isValidUtf8(sql);
}

class ShapeFinder {
 public:
  ShapeFinder(std::string_view sql, Syntax syntax)
      : syntax_(syntax), characters_(sql), lexer_(&characters_) {
    parsing::configure(lexer_, syntax);
  }

  std::optional<StatementShape> find() {
    while (advance() &&
           (depth_ > 0 || !isAmong(type(), {SqlLexer::WHERE, SqlLexer::SET, SqlLexer::VALUES})))
      continue;
    if (hasEnded()) return std::nullopt;
    while (advance() && !isAmong(type(), {SqlLexer::ON, SqlLexer::RETURNING, SqlLexer::LIMIT,
                                          SqlLexer::FOR, SqlLexer::SEMICOLON})) {
      if (!takeToken()) return std::nullopt;
    }
    while (!hasEnded()) advance();
    if (type() != antlr4::Token::EOF || shape_.literals.empty()) return std::nullopt;
    copyUpTo(characters_.size());
    return std::move(shape_);
  }

 private:
  [[nodiscard]] std::size_t type() const { return token_->getType(); }
  [[nodiscard]] bool hasEnded() const {
    return isAmong(type(), {antlr4::Token::EOF, SqlLexer::BIND, SqlLexer::UNCLOSED});
  }

  bool advance() {
    previous_ = token_ ? type() : 0;
    token_ = lexer_.nextToken();
    depth_ +=
        static_cast<int>(type() == SqlLexer::OPEN) - static_cast<int>(type() == SqlLexer::CLOSE);
    return !hasEnded();
  }

  void copyUpTo(std::size_t end) {
    if (copied_ < end) shape_.sql += characters_.getText(antlr4::misc::Interval(copied_, end - 1));
  }

  // Returns false for a token beside which a parameter might not mean what a literal does.
  bool takeToken() {
    const bool followsLiteral =
        isAmong(previous_, {SqlLexer::WHOLE_NUMBER, SqlLexer::DECIMAL_NUMBER, SqlLexer::STRING});
    if (std::exchange(isInCall_, false)) return type() == SqlLexer::CLOSE;
    if (isAmong(type(), {SqlLexer::WHOLE_NUMBER, SqlLexer::DECIMAL_NUMBER, SqlLexer::STRING}))
      return takeLiteral();
    if (type() == SqlLexer::OPEN) {
      isInCall_ = depth_ > 1 || !isAmong(previous_, {SqlLexer::VALUES, SqlLexer::COMMA});
      return true;
    }
    const bool isName = isAmong(type(), {SqlLexer::NAME, SqlLexer::QUOTED_NAME}) ||
                        (type() >= SqlLexer::ABORT && type() < SqlLexer::OPEN);
    return isName
               ? !followsLiteral
               : isAmong(type(), {SqlLexer::WHERE, SqlLexer::AND, SqlLexer::EQUAL, SqlLexer::COMMA,
                                  SqlLexer::DOT, SqlLexer::CLOSE, SqlLexer::PLUS, SqlLexer::MINUS,
                                  SqlLexer::NULL_, SqlLexer::TRUE, SqlLexer::FALSE});
  }

  bool takeLiteral() {
    if (!isAmong(previous_, {SqlLexer::EQUAL, SqlLexer::COMMA, SqlLexer::OPEN, SqlLexer::PLUS,
                             SqlLexer::MINUS}))
      return false;
    TypedValue& literal = shape_.literals.emplace_back();
    if (type() == SqlLexer::STRING) {
      literal = parsing::stringLiteral(token_->getText(), syntax_);
    } else {
      literal = parsing::numberLiteral(token_->getText(), syntax_.dialect,
                                       parsing::positionOf(token_.get()));
      literal.type = literal.type.unconstrained();
    }
    copyUpTo(token_->getStartIndex());
    copied_ = token_->getStopIndex() + 1;
    shape_.sql.append("$").append(std::to_string(shape_.literals.size())).append(" ");
    return true;
  }

  Syntax syntax_;
  antlr4::ANTLRInputStream characters_;
  SqlLexer lexer_;
  std::unique_ptr<antlr4::Token> token_;
  std::size_t previous_ = 0;
  int depth_ = 0;
  bool isInCall_ = false;
  std::size_t copied_ = 0;
  StatementShape shape_;
};

}  // namespace

std::optional<StatementShape> shapeOf(std::string_view sql, Syntax syntax) try {
  return mayHaveShape(sql) ? ShapeFinder(sql, syntax).find() : std::nullopt;
} catch (const SQLException&) {
  // The parser will report the bad literal.
  return std::nullopt;
}

}  // namespace bennu
