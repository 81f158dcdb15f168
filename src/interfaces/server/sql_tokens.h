// Cuts SQL into tokens by PostgreSQL's rules for quotes and comments.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu::server {

struct Token {
  // A comment is a token only if it has another inside it, which the engine would not read as one.
  enum class Kind : std::uint8_t { End, Word, QuotedName, String, Bind, NestedComment, Other };

  Kind kind = Kind::End;
  std::string_view text;  // A part of the SQL.

  // Whether it is this word, in any case, or this symbol.
  [[nodiscard]] bool is(std::string_view word) const;
  [[nodiscard]] bool isOneOf(std::initializer_list<std::string_view> words) const;
  // What a string or a quoted name stands for. For any other token, its text.
  [[nodiscard]] std::string value() const;
};

// The tokens of each statement that has any. Throws a ClientError for a quote or a comment that is
// not closed.
[[nodiscard]] std::vector<std::vector<Token>> splitStatements(std::string_view sql);

// Reads tokens in order. Past the last, it gives ones of the kind End.
class TokenReader {
 public:
  explicit TokenReader(std::span<const Token> tokens) : rest_(tokens) {}

  [[nodiscard]] bool isAtEnd() const { return rest_.empty(); }
  [[nodiscard]] Token peek(std::size_t ahead = 0) const {
    return ahead < rest_.size() ? rest_[ahead] : Token();
  }
  Token take();
  // Takes these words if they all come next.
  bool accept(std::initializer_list<std::string_view> words);

 private:
  std::span<const Token> rest_;
};

// As the engine reads a string.
[[nodiscard]] std::string engineLiteral(std::string_view text);

}  // namespace bennu::server
