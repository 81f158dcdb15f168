#include "interfaces/server/translation.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <bennu/database.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "interfaces/server/catalog_views.h"
#include "interfaces/server/errors.h"
#include "interfaces/server/value_reader.h"

namespace bennu::server {
namespace {

using Kind = Token::Kind;

// The text that replaces a number of tokens. A count of zero means that nothing is replaced.
struct Replacement {
  std::size_t tokens = 0;
  std::string text;
};

// Returns a name as PostgreSQL folds it, or "" if the token is not a name.
std::string lowerName(const Token& token) {
  if (token.kind == Kind::QuotedName) return token.value();
  return token.kind == Kind::Word ? absl::AsciiStrToLower(token.text) : "";
}

bool isAlias(const Token& token) {
  return token.kind == Kind::QuotedName ||
         (token.kind == Kind::Word &&
          !token.isOneOf({"WHERE", "JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL",
                          "ON", "USING", "GROUP", "ORDER", "LIMIT", "OFFSET", "FETCH", "UNION",
                          "EXCEPT", "INTERSECT"}));
}

std::optional<std::string> valueOfFunction(std::string_view name, const Identity& identity) {
  if (name == "version")
    return engineLiteral(fmt::format("PostgreSQL {} (Bennu {})", postgresVersion, version()));
  if (name == "current_database") return engineLiteral(identity.database);
  if (name == "current_schema")
    return engineLiteral(identity.schema.empty() ? "public" : identity.schema);
  if (name == "pg_advisory_unlock_all")
    // Connection pools call this function, and no advisory lock is ever held.
    return "NULL";
  if (name == "pg_backend_pid") return std::to_string(identity.processId);
  return std::nullopt;
}

Replacement replaceName(const TokenReader& next, const Identity& identity) {
  const std::string name = lowerName(next.peek());
  if (next.peek(1).is(".")) {
    const std::string second = lowerName(next.peek(2));
    if (const std::optional<std::string> view = catalogView(name, second, identity.database))
      return {3, fmt::format("({}) {}", *view, isAlias(next.peek(3)) ? "" : second)};
    if (name == "public") return {2, next.peek(3).is(".") ? "" : "DEFAULT."};
    if ((name == "pg_catalog" && !second.starts_with("pg_"))) return {2, ""};
  }
  if (next.peek(1).is("(") && next.peek(2).is(")")) {
    if (const std::optional<std::string> value = valueOfFunction(name, identity))
      return {3,
              next.peek(3).kind == Kind::End ? fmt::format("{} AS \"{}\"", *value, name) : *value};
  }
  if (next.peek().isOneOf({"current_user", "session_user"}))
    return {1, engineLiteral(identity.user)};
  return {};
}

// Returns the first word of the type that the next token is cast to, with either :: or AS.
Token typeCastTo(const TokenReader& next) {
  return next.peek(1).isOneOf({"::", "AS"}) ? next.peek(2) : Token();
}

bool isCastToArray(const TokenReader& next) {
  if (typeCastTo(next).kind != Kind::Word) return false;
  std::size_t after = 3;
  while (next.peek(after).isOneOf({"precision", "varying", "with", "without", "time", "zone"}))
    ++after;
  // Skip a length, or a precision and a scale.
  for (const std::size_t inside : {1, 3}) {
    if (next.peek(after).is("(") && next.peek(after + inside + 1).is(")")) after += inside + 2;
  }
  return next.peek(after).is("[");
}

// Converts PostgreSQL's array text to an ARRAY constructor. The elements stay text, and the cast
// that follows converts them.
std::string arrayLiteral(std::string_view value) {
  std::vector<std::string> elements;
  for (const Array read = readTextArray(value, oids::text);
       const Array::Element& element : read.elements()) {
    const auto* text = std::get_if<std::string>(&element);
    elements.push_back(text ? engineLiteral(*text) : "NULL");
  }
  return fmt::format(" (ARRAY[{}])", fmt::join(elements, ", "));
}

Replacement replaceString(const TokenReader& next) {
  const std::string value = next.peek().value();
  if (isCastToArray(next)) return {1, arrayLiteral(value)};
  const bool isHex =
      value.starts_with("\\x") && std::ranges::all_of(value.substr(2), absl::ascii_isxdigit);
  if (isHex && typeCastTo(next).is("bytea")) return {1, fmt::format(" x'{}'", value.substr(2))};
  // The spaces keep the literal from merging with an adjacent word or string.
  return {1, (next.peek().text.starts_with('\'') ? "" : " ") + engineLiteral(value) +
                 (next.peek(1).kind == Kind::String ? " " : "")};
}

Replacement replacementOf(std::span<const Token> tokens, const Identity& identity) {
  const TokenReader next(tokens);
  switch (next.peek().kind) {
    case Kind::String: return replaceString(next);
    case Kind::Bind: return {1, ':' + std::string(next.peek().text.substr(1))};
    case Kind::NestedComment: return {1, " "};
    case Kind::Word:
    case Kind::QuotedName: return replaceName(next, identity);
    default: return {};
  }
}

std::vector<std::string> tableAfterInto(TokenReader next) {
  std::vector<std::string> parts;
  next.accept({"INSERT", "INTO"});
  do {
    const Token part = next.take();
    if (lowerName(part) == "public" && next.peek().is(".")) {
      parts.emplace_back();
    } else {
      parts.push_back(part.kind == Kind::Word ? absl::AsciiStrToUpper(part.text) : part.value());
    }
  } while (next.accept({"."}));
  return parts;
}

bool callsSequence(std::span<const Token> tokens) {
  for (TokenReader next(tokens); !next.isAtEnd();) {
    if (next.take().is("NEXT") && (next.peek().is("VALUE") || next.peek(1).is("VALUES")))
      return true;
  }
  return false;
}

// Rejects session values such as current_user in DDL. They are translated to constants, so a stored
// definition would keep the values of the connection that created it.
void refuseSessionValues(std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    if (token.isOneOf({"current_user", "session_user", "current_schema", "pg_backend_pid"}))
      refuse(states::notSupported, "A definition cannot use {}.", token.text);
  }
}

bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

}  // namespace

Translation::Translation(std::string_view script, std::span<const Token> tokens,
                         const Identity& identity, bool makesUpserts) {
  classify(tokens);
  if (makesUpserts && tokens.front().is("INSERT"))
    upsertedTable_ = tableAfterInto(TokenReader(tokens));
  const auto startOf = [&](const Token& token) {
    return static_cast<std::size_t>(token.text.data() - script.data());
  };
  const auto endOf = [&](const Token& token) { return startOf(token) + token.text.size(); };

  std::size_t copied = startOf(tokens.front());
  anchors_.push_back({0, copied});
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Replacement replacement = i == 0 && !upsertedTable_.empty()
                                        ? Replacement{1, "UPSERT"}
                                        : replacementOf(tokens.subspan(i), identity);
    if (replacement.tokens == 0) continue;
    sql_.append(script.substr(copied, startOf(tokens[i]) - copied)).append(replacement.text);
    i += replacement.tokens - 1;
    copied = endOf(tokens[i]);
    anchors_.push_back({sql_.size(), copied});
  }
  sql_.append(script.substr(copied, endOf(tokens.back()) - copied));
  if (copy_) copy_->addDefaults(sql_);
}

void Translation::classify(std::span<const Token> tokens) {
  for (const Token& token : tokens) {
    std::size_t number = 0;
    if (token.kind != Kind::Bind) continue;
    if (!absl::SimpleAtoi(token.text.substr(1), &number) || number < 1 || number > UINT16_MAX)
      refuse("42P02", "Binds are numbered from $1 to ${}.", UINT16_MAX);
    bindCount_ = std::max(bindCount_, number);
  }

  TokenReader next(tokens);
  const Token first = next.take();
  tag_ = absl::AsciiStrToUpper(first.text);
  if (first.isOneOf({"SELECT", "WITH", "VALUES", "("})) tag_ = "SELECT";
  if (first.isOneOf({"INSERT", "UPSERT"})) tag_ = "INSERT 0";
  if (first.is("START")) tag_ = "BEGIN";
  if (first.is("END")) tag_ = "COMMIT";
  if (first.is("ABORT")) tag_ = "ROLLBACK";
  if (first.is("SET") && next.peek().is("CONSTRAINTS")) tag_ = "SET CONSTRAINTS";
  if (first.is("COPY")) copy_ = CopyCommand::read(tokens);
  hasCount_ =
      tag_ == "SELECT" || first.isOneOf({"INSERT", "UPSERT", "UPDATE", "DELETE", "COPY", "FETCH"});
  onlyReads_ = tag_ == "SELECT" ||
               first.isOneOf({"SHOW", "USE", "CHECK", "DECLARE", "OPEN", "FETCH", "CLOSE"}) ||
               (first.is("EXPLAIN") && !next.peek().is("ANALYZE")) || (copy_ && !copy_->isLoad);
  onlyReads_ &= !callsSequence(tokens);
  if (!first.isOneOf({"CREATE", "ALTER", "DROP", "TRUNCATE"})) return;
  refuseSessionValues(tokens);
  while (next.peek().isOneOf({"OR", "REPLACE", "UNIQUE", "LOCAL", "UNCOVERED", "IMMUTABLE",
                              "EXTERNAL", "GLOBAL", "TEMP", "TEMPORARY"}))
    next.take();
  tag_ += first.is("TRUNCATE") ? " TABLE" : ' ' + absl::AsciiStrToUpper(next.peek().text);
}

std::string Translation::tag(std::int64_t count) const {
  if (tag_ == "CREATE TABLE" && count > 0) return fmt::format("SELECT {}", count);
  return hasCount_ ? fmt::format("{} {}", tag_, count) : tag_;
}

std::size_t Translation::positionIn(std::string_view script, int line, int column) const {
  std::size_t offset = 0;
  for (; line > 1 && offset < sql_.size(); ++offset) line -= static_cast<int>(sql_[offset] == '\n');
  for (; offset < sql_.size() && (column > 1 || !startsCharacter(sql_[offset])); ++offset)
    column -= static_cast<int>(startsCharacter(sql_[offset]));
  const Anchor& anchor = *(std::ranges::upper_bound(anchors_, offset, {}, &Anchor::inSql) - 1);
  return 1 + std::ranges::count_if(script.substr(0, anchor.inScript + offset - anchor.inSql),
                                   startsCharacter);
}

}  // namespace bennu::server
