#include "base/types/postgres_text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/datetime_text.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_text.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"
#include "base/types/postgres_types.h"

namespace bennu::postgres {
namespace {

constexpr std::size_t uuidBytes = 16;

[[noreturn]] void failSyntax(std::string_view text, const DataType& type) {
  fail(ErrorCode::IllegalData, "'{}' cannot be read as {}.", text::excerpt(text),
       formatType(oidOf(type)));
}

template <typename Number>
Number parseNumber(std::string_view text, const DataType& type) {
  std::string_view digits = text::trimWhitespace(text);
  if (!digits.starts_with("+-")) absl::ConsumePrefix(&digits, "+");
  Number number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  if (error == std::errc::result_out_of_range)
    failAs(states::numericValueOutOfRange, {}, ErrorCode::IllegalData,
           "'{}' is out of range for {}.", text::excerpt(text), formatType(oidOf(type)));
  if (error != std::errc() || end != digits.end()) failSyntax(text, type);
  return number;
}

Decimal parseNumeric(std::string_view text) {
  if (const std::optional<Decimal> number = decimal::parse(text::trimWhitespace(text)))
    return *number;
  (void)parseNumber<double>(text, TypeId::Decimal);
  fail(ErrorCode::NotSupported, "A numeric cannot be NaN or infinite.");
}

std::string parseBytea(std::string_view text) {
  std::string bytes;
  if (text.starts_with("\\x")) {
    std::string digits(text.substr(2));
    std::erase_if(digits, absl::ascii_isspace);
    if (absl::HexStringToBytes(digits, &bytes)) return bytes;
    failAs(states::invalidParameterValue, {}, ErrorCode::IllegalData,
           "'{}' is not \\x and pairs of hex digits.", text::excerpt(text));
  }
  for (std::string_view rest = text; !rest.empty();) {
    if (rest.front() != '\\' || rest.starts_with("\\\\")) {
      bytes += takeBytes(rest, rest.front() == '\\' ? 2 : 1).front();
      continue;
    }
    unsigned char byte = 0;
    const std::string_view octal = rest.substr(1, 3);
    const auto [end, error] = std::from_chars(octal.begin(), octal.end(), byte, 8);
    if (error != std::errc() || end - octal.begin() != 3) failSyntax(text, TypeId::Varbinary);
    bytes += static_cast<char>(byte);
    rest.remove_prefix(4);
  }
  return bytes;
}

// A hyphen may follow any group of four digits, and braces may enclose them all.
std::string parseUuid(std::string_view text) {
  std::string_view rest =
      text.starts_with('{') && text.ends_with('}') ? text.substr(1, text.size() - 2) : text;
  std::string digits;
  while (rest.size() >= 4) {
    digits += takeBytes(rest, 4);
    if (rest.size() > 1) absl::ConsumePrefix(&rest, "-");
  }
  std::string bytes;
  if (!rest.empty() || !absl::HexStringToBytes(digits, &bytes) || bytes.size() != uuidBytes)
    failSyntax(text, TypeId::Uuid);
  return bytes;
}

std::int64_t parseTid(std::string_view text, const DataType& type) {
  static const LazyRE2 form = {R"(\s*\((\d+),\s*(\d+)\)\s*)"};
  std::uint32_t block = 0;
  std::uint16_t offset = 0;
  if (!RE2::FullMatch(text, *form, &block, &offset)) failSyntax(text, type);
  return std::int64_t{block} << 16 | offset;
}

std::string formatUuid(std::string_view bytes) {
  std::string text = text::toHex(bytes);
  for (const std::size_t position : {20, 16, 12, 8}) text.insert(position, "-");
  return text;
}

[[noreturn]] void failDimensions() {
  fail(ErrorCode::NotSupported, "An array has one dimension, which is counted from 1.");
}

// Removes one element, quoted or not, from the front of `list`. Returns nullopt for NULL.
std::optional<std::string> takeElement(std::string_view& list, std::string_view whole,
                                       const DataType& type) {
  list = absl::StripLeadingAsciiWhitespace(list);
  if (list.starts_with('{')) failDimensions();
  const bool isQuoted = absl::ConsumePrefix(&list, "\"");
  std::string text;
  std::size_t literalEnd = 0;
  for (; !list.empty() && list.front() != (isQuoted ? '"' : ','); list.remove_prefix(1)) {
    if (!isQuoted && absl::StrContains("{}\"", list.front())) failSyntax(whole, type);
    const bool isEscaped = list.front() == '\\' && list.size() > 1;
    if (isEscaped) list.remove_prefix(1);
    text += list.front();
    if (isEscaped) literalEnd = text.size();
  }
  if (isQuoted ? !absl::ConsumePrefix(&list, "\"") : text.empty()) failSyntax(whole, type);
  list = absl::StripLeadingAsciiWhitespace(list);
  if (isQuoted) return text;
  text.resize(std::max(literalEnd, absl::StripTrailingAsciiWhitespace(text).size()));
  return literalEnd == 0 && absl::EqualsIgnoreCase(text, "NULL") ? std::nullopt
                                                                 : std::optional(text);
}

std::string parseArray(std::string_view text, const DataType& type, const Style& style) {
  const std::string braced =
      '{' + absl::StrReplaceAll(text::trimWhitespace(text), {{" ", ","}}) + '}';
  std::string_view list = type.domain == Domain::Vector ? braced : text::trimWhitespace(text);
  if (list.starts_with('[') && absl::StrContains(list, "]=")) failDimensions();
  if (!absl::ConsumePrefix(&list, "{") || !absl::ConsumeSuffix(&list, "}")) failSyntax(text, type);
  std::string array;
  for (bool hasMore = !text::trimWhitespace(list).empty(); hasMore;
       hasMore = absl::ConsumePrefix(&list, ",")) {
    const std::optional<std::string> element = takeElement(list, text, type);
    arrays::append(array, type, element ? parseText(*element, type.elementType(), style) : Value());
  }
  if (!text::trimWhitespace(list).empty()) failSyntax(text, type);
  return array;
}

std::string formatArray(std::string_view array, const DataType& type, const Style& style) {
  const bool isVector = type.domain == Domain::Vector;
  const VectorBuffer elements = arrays::decode(array, type);
  std::string list;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (i > 0) list += isVector ? ' ' : ',';
    std::string element;
    if (!elements.isNull(i)) appendText(element, elements.view(i), 0, type.elementType(), style);
    list += elements.isNull(i) ? "NULL" : quoteElement(element);
  }
  return isVector ? list : '{' + list + '}';
}

// By default a number has the fewest digits that read back as the same number.
template <typename Floating>
std::string formatFloating(Floating value, int extraDigits) {
  constexpr int digits = std::numeric_limits<Floating>::digits10;
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  if (extraDigits <= 0) return fmt::format("{:.{}g}", value, std::max(digits + extraDigits, 1));
  const double size = std::abs(value);
  const bool isPlain =
      size == 0 || (size >= static_cast<Floating>(1e-4) && size < std::pow(10, digits));
  std::array<char, 40> buffer{};
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value,
                    isPlain ? std::chars_format::fixed : std::chars_format::scientific);
  return {buffer.begin(), written.ptr};
}

std::string textOf(std::int64_t value, const DataType& type, const Style& style) {
  if (type.id == TypeId::Boolean) return value != 0 ? "t" : "f";
  if (type.domain == Domain::Tid) return fmt::format("({},{})", value >> 16, value & UINT16_MAX);
  if (type.id == TypeId::LocalDate) return formatDate(value);
  if (type.id == TypeId::LocalTime) return formatTime(value);
  return type.isInstant() ? formatTimestamp(calendar::fromMillis(value), &style.zone)
                          : fmt::format_int(value).str();
}

std::string textOf(double value, const DataType& type, const Style& style) {
  return type.id == TypeId::Float
             ? formatFloating(static_cast<float>(value), style.extraFloatDigits)
             : formatFloating(value, style.extraFloatDigits);
}

std::string textOf(const Decimal& value, const DataType& /*type*/, const Style& /*style*/) {
  return value.toString();
}

std::string textOf(const Timestamp& value, const DataType& type, const Style& style) {
  return formatTimestamp(value, type.isInstant() ? &style.zone : nullptr, style.hasNanoseconds);
}

std::string textOf(std::string_view value, const DataType& type, const Style& style) {
  if (type.isBinary()) return "\\x" + text::toHex(value);
  switch (type.id) {
    case TypeId::Array: return formatArray(value, type, style);
    case TypeId::Uuid: return formatUuid(value);
    case TypeId::Jsonb: return json::spaced(value);
    case TypeId::Interval:
      return (style.hasIsoIntervals ? intervals::formatIso
                                    : intervals::format)(intervals::decode(value));
    case TypeId::Char:
      return std::string(value).append(
          std::max<std::size_t>(type.length, text::countCharacters(value)) -
              text::countCharacters(value),
          ' ');
    default: return std::string(value);
  }
}

}  // namespace

const Style& defaultStyle() {
  // It is never destroyed, because a connection in a static variable may outlive any other static
  // object.
  static const auto* const style = new Style();
  return *style;
}

std::optional<bool> parseBoolean(std::string_view text) {
  constexpr auto words =
      std::to_array<std::string_view>({"false", "true", "no", "yes", "off", "on", "0", "1"});
  const std::string_view prefix = text::trimWhitespace(text);
  const auto starts = [&](std::string_view word) {
    return absl::StartsWithIgnoreCase(word, prefix);
  };
  if (std::ranges::count_if(words, starts) != 1) return std::nullopt;
  return (std::ranges::find_if(words, starts) - words.begin()) % 2 == 1;
}

Value parseText(std::string_view text, const DataType& type, const Style& style) {
  if (type.isIntegral() && type.domain == Domain::Tid) return Value(parseTid(text, type));
  if (type.isIntegral()) return Value(parseNumber<std::int64_t>(text, type));
  if (type.isBinary()) return Value(parseBytea(text));
  switch (type.id) {
    case TypeId::Boolean:
      if (const std::optional<bool> truth = parseBoolean(text)) return Value::boolean(*truth);
      failSyntax(text, type);
    case TypeId::Decimal: return Value(parseNumeric(text));
    case TypeId::Float: return Value(double{parseNumber<float>(text, type)});
    case TypeId::Double: return Value(parseNumber<double>(text, type));
    case TypeId::Time:
    case TypeId::Date: return Value(calendar::toMillis(parseInstant(text, style.zone)));
    case TypeId::Timestamp: return Value(parseInstant(text, style.zone));
    case TypeId::LocalDate: return Value(parseDate(text, style.zone));
    case TypeId::LocalTimestamp: return Value(parseLocalTimestamp(text, style.zone));
    case TypeId::LocalTime: return Value(parseTime(text, style.zone));
    case TypeId::Interval: return Value(intervals::encode(intervals::parse(text)));
    case TypeId::Uuid: return Value(parseUuid(text));
    case TypeId::Json: return Value(json::compact(text));
    case TypeId::Jsonb: return Value(json::canonical(json::compact(text)));
    case TypeId::Array: return Value(parseArray(text, type, style));
    case TypeId::Char: return Value(text::trimRight(text));
    default: return Value(text);
  }
}

void appendText(std::string& out, const Vector& values, std::size_t row, const DataType& type,
                const Style& style) {
  if (type.id == TypeId::Varchar) return void(out += values.at<std::string_view>(row));
  withPhysical(values.physical,
               [&]<typename T>() { out += textOf(values.at<T>(row), type, style); });
}

std::string formatText(const Value& value, const DataType& type, const Style& style) {
  return withPhysical(type.physical(),
                      [&]<typename T>() { return textOf(value.as<T>(), type, style); });
}

std::string quoteLiteral(std::string_view text) {
  return fmt::format("{}'{}'", absl::StrContains(text, '\\') ? "E" : "",
                     absl::StrReplaceAll(text, {{"'", "''"}, {"\\", "\\\\"}}));
}

std::string quoteElement(std::string_view text) {
  const bool needsQuotes = text.empty() || absl::EqualsIgnoreCase(text, "NULL") ||
                           text.find_first_of("{},\"\\ \t\n\r\v\f") != std::string_view::npos;
  return needsQuotes ? '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"'
                     : std::string(text);
}

std::string quoteIdentifier(std::string_view name) {
  // These are the keywords that PostgreSQL does not accept as a name in every place.
  constexpr std::string_view keywords =
      " all analyse analyze and any array as asc asymmetric authorization between bigint binary "
      "bit boolean both case cast char character check coalesce collate collation column "
      "concurrently constraint create cross current_catalog current_date current_role "
      "current_schema current_time current_timestamp current_user dec decimal default deferrable "
      "desc distinct do else end except exists extract false fetch float for foreign freeze from "
      "full grant greatest group grouping having ilike in initially inner inout int integer "
      "intersect interval into is isnull join lateral leading least left like limit localtime "
      "localtimestamp national natural nchar none normalize not notnull null nullif numeric offset "
      "on only or order out outer overlaps overlay placing position precision primary real "
      "references returning right row select session_user setof similar smallint some substring "
      "symmetric table tablesample then time timestamp to trailing treat trim true union unique "
      "user using values varchar variadic verbose when where window with xmlattributes xmlconcat "
      "xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi xmlroot xmlserialize xmltable ";
  const auto isNamePart = [](unsigned char byte) {
    return absl::ascii_islower(byte) || absl::ascii_isdigit(byte) || byte == '_';
  };
  const bool isPlain = !name.empty() && !absl::ascii_isdigit(name.front()) &&
                       std::ranges::all_of(name, isNamePart) &&
                       !absl::StrContains(keywords, fmt::format(" {} ", name));
  return isPlain ? std::string(name) : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

}  // namespace bennu::postgres
