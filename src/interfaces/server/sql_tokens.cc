#include "interfaces/server/sql_tokens.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "interfaces/server/errors.h"

namespace bennu::server {
namespace {

using Kind = Token::Kind;

constexpr std::size_t maxTokens = 2'000'000;

[[noreturn]] void refuseUnclosed(std::string_view what) {
  refuse(states::syntax, "Syntax error: a {} is never closed.", what);
}

bool isInWord(char byte) {
  return absl::ascii_isalnum(byte) || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

template <typename Test>
std::size_t endOfRun(std::string_view text, std::size_t start, const Test& test) {
  return std::find_if_not(text.begin() + start, text.end(), test) - text.begin();
}

// Returns the offset just past the closing quote. `open` is the offset of the opening quote, and a
// doubled quote does not close the text.
std::size_t endOfQuoted(std::string_view text, std::size_t open, bool hasEscapes) {
  const char quote = text[open];
  for (std::size_t i = open + 1; i < text.size(); ++i) {
    const bool isDoubled = text[i] == quote && i + 1 < text.size() && text[i + 1] == quote;
    if (isDoubled || (hasEscapes && text[i] == '\\')) {
      ++i;
    } else if (text[i] == quote) {
      return i + 1;
    }
  }
  refuseUnclosed("quote");
}

std::size_t endOfComment(std::string_view text) {
  std::size_t end = 2;
  for (int depth = 1; depth > 0;) {
    if (end + 1 >= text.size()) refuseUnclosed("comment");
    const std::string_view pair = text.substr(end, 2);
    depth += static_cast<int>(pair == "/*") - static_cast<int>(pair == "*/");
    end += pair == "/*" || pair == "*/" ? 2 : 1;
  }
  return end;
}

Token afterDollar(std::string_view text) {
  if (const std::size_t end = endOfRun(text, 1, absl::ascii_isdigit); end > 1)
    return {Kind::Bind, text.substr(0, end)};
  const std::string_view tag = text.substr(0, endOfRun(text, 1, isInWord) + 1);
  if (tag.size() < 2 || !tag.ends_with('$')) return {Kind::Other, text.substr(0, 1)};
  const std::size_t close = text.find(tag, tag.size());
  if (close == std::string_view::npos) refuseUnclosed("quote");
  return {Kind::String, text.substr(0, close + tag.size())};
}

// Returns the first token of `text`. Whitespace and comments that are skipped have the kind End.
Token firstToken(std::string_view text) {
  const char first = text.front();
  if (absl::ascii_isspace(first))
    return {Kind::End, text.substr(0, endOfRun(text, 0, absl::ascii_isspace))};
  if (text.starts_with("--") || text.starts_with("//"))
    return {Kind::End, text.substr(0, text.find_first_of("\r\n"))};
  if (text.starts_with("/*")) {
    const std::string_view comment = text.substr(0, endOfComment(text));
    return {absl::StrContains(comment.substr(2), "/*") ? Kind::NestedComment : Kind::End, comment};
  }
  if (first == '\'' || first == '"')
    return {first == '"' ? Kind::QuotedName : Kind::String,
            text.substr(0, endOfQuoted(text, 0, false))};
  if (absl::StartsWithIgnoreCase(text, "e'"))
    return {Kind::String, text.substr(0, endOfQuoted(text, 1, true))};
  if (first == '$') return afterDollar(text);
  if (absl::ascii_isdigit(first))
    return {Kind::Other, text.substr(0, endOfRun(text, 0, absl::ascii_isdigit))};
  if (isInWord(first))
    return {
        Kind::Word,
        text.substr(0, endOfRun(text, 0, [](char byte) { return isInWord(byte) || byte == '$'; }))};
  return {Kind::Other, text.substr(0, text.starts_with("::") ? 2 : 1)};
}

// Decodes the body of an E'...' string. PostgreSQL's escapes are those of C, except that a
// backslash before any other character stands for that character, and \x takes at most two digits.
std::string unescaped(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::size_t size = text.front() == '\\' || text.front() == '\'' ? 2 : 1;
    const char kind = text.front() == '\\' ? text[1] : '\0';
    if (kind == 'x') size = endOfRun(text.substr(0, 4), 2, absl::ascii_isxdigit);
    if (kind == 'u' || kind == 'U') size = std::min<std::size_t>(kind == 'u' ? 6 : 10, text.size());
    if (kind >= '0' && kind <= '7')
      size = endOfRun(text.substr(0, 4), 1, [](char byte) { return byte >= '0' && byte <= '7'; });
    std::string piece(1, text[size - 1]);
    const bool isCoded = size > 2 || (kind != '\0' && absl::StrContains("bfnrt01234567", kind));
    if (isCoded && !absl::CUnescape(text.substr(0, size), &piece))
      refuse(states::syntax, "Syntax error: a string has a bad escape.");
    plain += piece;
    text.remove_prefix(size);
  }
  return plain;
}

}  // namespace

bool Token::is(std::string_view word) const {
  return (kind == Kind::Word || kind == Kind::Other) && absl::EqualsIgnoreCase(text, word);
}

bool Token::isOneOf(std::initializer_list<std::string_view> words) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return is(word); });
}

std::string Token::value() const {
  if (kind != Kind::String && kind != Kind::QuotedName) return std::string(text);
  const auto inside = [&](std::size_t before, std::size_t after) {
    return text.substr(before, text.size() - before - after);
  };
  switch (text.front()) {
    case '"': return absl::StrReplaceAll(inside(1, 1), {{"\"\"", "\""}});
    case '\'': return absl::StrReplaceAll(inside(1, 1), {{"''", "'"}});
    case '$': return std::string(inside(text.find('$', 1) + 1, text.find('$', 1) + 1));
    default: return unescaped(inside(2, 1));
  }
}

std::vector<std::vector<Token>> splitStatements(std::string_view sql) {
  std::vector<std::vector<Token>> statements(1);
  for (std::size_t count = 0; !sql.empty();) {
    const Token token = firstToken(sql);
    sql.remove_prefix(token.text.size());
    if (token.kind == Kind::End || (token.kind == Kind::NestedComment && statements.back().empty()))
      continue;
    if (++count > maxTokens)
      refuse(states::pastLimit, "The SQL has more than {} tokens.", maxTokens);
    if (!token.is(";")) {
      statements.back().push_back(token);
    } else if (!statements.back().empty()) {
      statements.emplace_back();
    }
  }
  if (statements.back().empty()) statements.pop_back();
  return statements;
}

Token TokenReader::take() {
  const Token token = peek();
  rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
  return token;
}

bool TokenReader::accept(std::initializer_list<std::string_view> words) {
  std::size_t ahead = 0;
  if (!std::ranges::all_of(words, [&](std::string_view word) { return peek(ahead++).is(word); }))
    return false;
  rest_ = rest_.subspan(words.size());
  return true;
}

std::string engineLiteral(std::string_view text) {
  return '\'' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "''"}}) + '\'';
}

}  // namespace bennu::server
