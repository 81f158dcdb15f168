// Splits SQL into tokens, following PostgreSQL's rules for quotes and comments.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu::server {

struct Token {
  // A comment is a token only if it contains a nested comment, which the engine cannot parse.
  enum class Kind : std::uint8_t { End, Word, QuotedName, String, Bind, NestedComment, Other };

  Kind kind = Kind::End;
  std::string_view text;  // A view into the SQL text.

  // Returns whether the token is this symbol, or this word in any letter case.
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool isOneOf(std::initializer_list<std::string_view> words) const;
  // Returns the unquoted value of a string or a quoted name, or the text of any other token.
  [[nodiscard]] std::string value() const;
};

// Returns the tokens of each non-empty statement. Throws a ClientError for a quote or a comment
// that is not closed.
[[nodiscard]] std::vector<std::vector<Token>> splitStatements(std::string_view sql);

// Reads tokens in order. After the last token, it returns tokens of the kind End.
class TokenReader {
 public:
  explicit TokenReader(std::span<const Token> tokens) : rest_(tokens) {}

  [[nodiscard]] bool isAtEnd() const { return rest_.empty(); }
  [[nodiscard]] Token peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : Token();
  }
  Token take();
  // Consumes these words and returns true if they all come next. Otherwise consumes nothing.
  bool accept(std::initializer_list<std::string_view> words);

 private:
  std::span<const Token> rest_;
};

// Quotes `text` as a string literal in the engine's syntax.
[[nodiscard]] std::string engineLiteral(std::string_view text);

}  // namespace bennu::server
