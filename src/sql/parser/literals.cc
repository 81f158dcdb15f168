#include "sql/parser/literals.h"

#include <absl/strings/numbers.h>

#include <absl/strings/escaping.h>
#include <re2/re2.h>
#include <algorithm>
#include <bitset>
#include <limits>
#include <vector>

#include "base/common/limits.h"
#include "base/common/name_suggestions.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/json_text.h"
#include "base/types/postgres_types.h"

namespace bennu::parsing {
namespace {

std::optional<char> escaped(char letter) {
  constexpr std::string_view letters = "nrtbf'\"\\";
  constexpr std::string_view meanings = "\n\r\t\b\f'\"\\";
  const std::size_t index = letters.find(letter);
  return index == std::string_view::npos ? std::nullopt : std::optional(meanings[index]);
}

TypedValue convertedText(std::string_view text, const DataType& type, Position at) {
  try {
    return {type, applyCast({.from = TypeId::Varchar, .to = type}, Value(text))};
  } catch (const SQLException& error) {
    throw withPosition(error, at);
  }
}

// Decodes the escapes of E'...', which are those of C.
std::string withEscapesDecoded(std::string_view body) {
  static const LazyRE2 piece = {
      R"((?s)([^\\']+)|'(')|(\\[0-3]?[0-7]{1,2}|\\x[[:xdigit:]]{1,2}|\\U[[:xdigit:]]{8}|\\[bfnrt])|((?:\\u[[:xdigit:]]{4})+)|\\(.))"};
  std::string text;
  std::array<std::string, 5> parts;
  for (auto& [plain, quote, code, units, other] = parts;
       RE2::Consume(&body, *piece, &plain, &quote, &code, &units, &other);) {
    std::string meant;
    if (!absl::CUnescape(code, &meant))
      fail(ErrorCode::Syntax, "Syntax error: the escape {} is not a character.", code);
    text.append(plain)
        .append(quote)
        .append(meant)
        .append(units.empty() ? "" : json::unquote(json::compact('"' + units + '"')))
        .append(other);
  }
  if (!text::isValidUtf8(text) || text.find('\0') != std::string::npos)
    failAs(states::characterNotInRepertoire, {}, ErrorCode::IllegalData,
           "The escapes in a string give a zero byte, or text that is not UTF-8.");
  return text;
}

DataType namedType(std::string_view name, Dialect dialect, Position at) {
  const std::optional<DataType> ofPostgres = postgres::findType(name);
  if (ofPostgres && (dialect == Dialect::Postgres || !findType(name))) return *ofPostgres;
  if (postgres::isUnsupportedType(name))
    failAt(at, ErrorCode::NotSupported, "The type {} is not supported.", name);
  if (const std::optional<DataType> type = findType(name)) return *type;
  if (name == "BSON" || name == "JSON") {
    failAt(at, ErrorCode::NotSupported, "The type {} is not supported.", name);
  }
  std::vector<std::string> names;
  for (const NamedType& named : allTypes()) names.emplace_back(named.name);
  failAs(states::undefinedObject, at, ErrorCode::IllegalData, "There is no type {}.{}",
         text::excerpt(name), didYouMean(name, names));
}

// In the standard's FLOAT(p), p is the least number of binary digits that the type must have.
DataType floatOfPrecision(DataType type, int bits, Position at) {
  constexpr int maxBits = std::numeric_limits<double>::digits;
  if (bits < 1 || bits > maxBits)
    failAt(at, ErrorCode::PrecisionOutOfRange, "A FLOAT has 1 to {} binary digits.", maxBits);
  type.id = bits > std::numeric_limits<float>::digits ? TypeId::Double : TypeId::Float;
  return type;
}

int sizeOf(const std::string& digits) {
  int size = 0;
  return absl::SimpleAtoi(digits, &size) ? size : INT32_MAX;
}

}  // namespace

std::string unquoteString(std::string_view token, Syntax syntax) {
  if (token.starts_with('$')) {
    const std::size_t delimiter = token.find('$', 1) + 1;
    return std::string(token.substr(delimiter, token.size() - 2 * delimiter));
  }
  if (!token.starts_with('\'')) return withEscapesDecoded(token.substr(2, token.size() - 3));
  token = token.substr(1, token.size() - 2);
  std::string text;
  text.reserve(token.size());
  for (std::size_t i = 0; i < token.size(); ++i) {
    const std::optional<char> meaning =
        token[i] == '\\' && !syntax.isPostgresClient ? escaped(token[i + 1]) : std::nullopt;
    text.push_back(meaning.value_or(token[i]));
    if (meaning || token[i] == '\'') ++i;
  }
  return text;
}

TypedValue numberLiteral(std::string_view digits, Dialect dialect, Position at) {
  const bool isApproximate =
      digits.ends_with('.') || digits.find_first_of("eE") != std::string_view::npos;
  if (isApproximate && (dialect == Dialect::Phoenix ||
                        std::abs(std::strtod(std::string(digits).c_str(), nullptr)) >= 1e38)) {
    return convertedText(digits, TypeId::Double, at);
  }
  if (std::int64_t whole = 0; absl::SimpleAtoi(digits, &whole)) {
    return {std::in_range<std::int32_t>(whole) ? TypeId::Integer : TypeId::BigInt, Value(whole)};
  }
  TypedValue number = convertedText(digits, TypeId::Decimal, at);
  const int scale = number.value.as<Decimal>().scale();
  if (scale <= decimal::maxDigits) number.type = DataType::decimal(decimal::maxDigits, scale);
  return number;
}

TypedValue binaryLiteral(char base, std::string digits, Position at) {
  std::erase(digits, ' ');
  if (base == 'x' || base == 'X') {
    if (digits.size() % 2 != 0 ||
        digits.find_first_not_of("0123456789abcdefABCDEF") < digits.size()) {
      failAt(at, ErrorCode::Syntax, "Syntax error: x'...' takes an even number of hex digits.");
    }
    return {TypeId::Varbinary, Value(text::fromHex(digits))};
  }
  if (digits.size() % 8 != 0 || digits.find_first_not_of("01") < digits.size()) {
    failAt(at, ErrorCode::Syntax, "Syntax error: b'...' takes 0s and 1s, in eights.");
  }
  std::string bytes;
  for (std::size_t i = 0; i < digits.size(); i += 8) {
    bytes.push_back(static_cast<char>(std::bitset<8>(digits, i, 8).to_ulong()));
  }
  return {TypeId::Varbinary, Value(bytes)};
}

TypedValue typedLiteral(const DataType& type, std::string_view text, Position at) {
  return convertedText(text, type, at);
}

DataType declaredType(std::string_view name, std::optional<std::string> length,
                      std::optional<std::string> scale, Dialect dialect, Position at) {
  DataType type = namedType(name, dialect, at);
  if (!length && dialect == Dialect::Postgres && type.id == TypeId::Char) {
    type.length = name == "BPCHAR" ? 0 : 1;
    return type;
  }
  if (!length) {
    if (type.id == TypeId::Char || type.id == TypeId::Binary) {
      failAt(at, ErrorCode::LengthRequired, "{0} needs a length, as in {0}(10).", name);
    }
    return type;
  }
  const int size = sizeOf(*length);
  if (type.id == TypeId::Decimal) {
    // ORMs write such a precision to mean any number. A large scale would leave no room for whole
    // digits.
    constexpr int maxPostgresDigits = 1000;
    if (dialect == Dialect::Postgres && size > decimal::maxDigits && size <= maxPostgresDigits) {
      const int places = scale ? sizeOf(*scale) : 0;
      return places <= decimal::maxDigits / 2 ? DataType::decimal(decimal::maxDigits, places)
                                              : type;
    }
    if (size < 1 || size > decimal::maxDigits) {
      failAt(at, ErrorCode::PrecisionOutOfRange, "A DECIMAL has 1 to {} digits.",
             decimal::maxDigits);
    }
    return DataType::decimal(size, scale ? std::min(sizeOf(*scale), size) : 0);
  }
  if ((type.id == TypeId::Float || name == "FLOAT") && !scale)
    return floatOfPrecision(type, size, at);
  const bool roundsSeconds =
      type.isFromPostgres()
          ? type.id == TypeId::LocalTimestamp || type.id == TypeId::LocalTime ||
                type.id == TypeId::Interval
          : type.id == TypeId::Timestamp && (dialect == Dialect::Postgres || name == "TIMESTAMPTZ");
  if (roundsSeconds) type.scale = static_cast<std::int8_t>(std::min(size, 6));

  // As in Phoenix, a display width such as INTEGER(10) is ignored.
  if (!type.isText() && !type.isBinary()) return type;
  if (scale) failAt(at, ErrorCode::Syntax, "Syntax error: {} takes a length and no scale.", name);
  if (size < 1)
    failAt(at, ErrorCode::LengthNotPositive, "The length of {} must be at least 1.", name);
  if (type.id == TypeId::Binary && std::cmp_greater(size, limits::keyBytes)) {
    failAt(at, ErrorCode::LimitExceeded, "BINARY pads to at most {} bytes. Use VARBINARY.",
           limits::keyBytes);
  }
  type.length = size;
  type.domain = Domain::None;
  return type;
}

TypedValue stringLiteral(std::string_view token, Syntax syntax) {
  const std::string text = unquoteString(token, syntax);
  // PostgreSQL's drivers write bytes as \x and hex digits, whatever the dialect is.
  const bool isUntyped =
      syntax.isPostgres() || (syntax.isPostgresClient && text.starts_with("\\x"));
  return {{TypeId::Varchar, isUntyped ? Domain::Unknown : Domain::None}, Value(text)};
}

}  // namespace bennu::parsing
