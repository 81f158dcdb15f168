#include "execution/copy/field_reader.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>
#include <re2/re2.h>
#include <nlohmann/json.hpp>

#include <bennu/spreadsheet.h>
#include <algorithm>
#include <array>
#include <charconv>

#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/decimal_math.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"
#include "execution/copy/postgres_rows.h"

namespace bennu {
namespace {

// Returns the type to parse text as: the widest type of the same kind as `type`. An assignment cast
// then checks that the value fits.
DataType readTypeOf(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(readTypeOf(type.elementType()));
  if (type.isIntegral()) return TypeId::BigInt;
  if (type.isTemporal()) return TypeId::Timestamp;
  if (type.isText() || type.id == TypeId::Json || type.isFromPostgres()) return TypeId::Varchar;
  return type.isBinary() ? TypeId::Varbinary : type.id;
}

// Works like text::excerpt, but for bytes that may not be valid UTF-8.
std::string excerptOfBytes(std::string_view bytes) { return absl::CHexEscape(bytes.substr(0, 60)); }

std::int64_t readBoolean(std::string_view text) {
  constexpr auto words = std::to_array<std::string_view>(
      {"false", "true", "f", "t", "0", "1", "no", "yes", "n", "y", "off", "on"});
  const auto* word = std::ranges::find_if(
      words, [&](std::string_view each) { return text::equalsIgnoringCase(each, text); });
  if (word == words.end())
    fail(ErrorCode::IllegalData, "'{}' is not true, false, yes, no, 1 or 0.", text::excerpt(text));
  return (word - words.begin()) % 2;
}

std::string unescaped(std::string_view text) {
  std::string result(text);
  unescapeFrom(result, 0);
  return result;
}

using Items = std::vector<std::optional<std::string>>;

// Splits the text between the brackets of an array: PostgreSQL's {a,"b"}, Python's ['a', 'b'] or
// DuckDB's [a, b].
Items itemsBetweenCommas(std::string_view list, bool hasSingleQuotes) {
  static const re2::LazyRE2 doubled{R"re((?s)\s*"((?:[^"\\]|\\.)*)"\s*(,|$))re"};
  static const re2::LazyRE2 single{R"((?s)\s*'((?:[^'\\]|\\.)*)'\s*(,|$))"};
  static const re2::LazyRE2 bare{R"(\s*([^,"{}\\]+?)\s*(,|$))"};
  Items items;
  std::string item;
  for (std::string comma = trimmedField(list).empty() ? "" : ","; !comma.empty();) {
    if (RE2::Consume(&list, *doubled, &item, &comma) ||
        (hasSingleQuotes && RE2::Consume(&list, *single, &item, &comma))) {
      items.emplace_back(unescaped(item));
    } else if (RE2::Consume(&list, *bare, &item, &comma)) {
      const bool isNull =
          text::equalsIgnoringCase(item, "NULL") || (hasSingleQuotes && item == "None");
      items.push_back(isNull ? std::nullopt : std::optional(item));
    } else {
      fail(ErrorCode::IllegalData,
           "An array in brackets needs plain values with commas between them.");
    }
  }
  return items;
}

// Splits a compact JSON list. A number keeps its text, which a double might not hold.
Items itemsOfJson(std::string_view list) {
  Items items;
  for (list.remove_prefix(1); !list.empty() && list != "]"; list.remove_prefix(1)) {
    const std::string_view item = list.substr(0, json::sizeOfFirstValue(list));
    list.remove_prefix(item.size());
    if (item.starts_with('[') || item.starts_with('{'))
      fail(ErrorCode::IllegalData, "An array cannot hold lists or objects.");
    if (item == "null") {
      items.emplace_back();
    } else {
      items.emplace_back(item.starts_with('"') ? json::unquote(item) : std::string(item));
    }
  }
  return items;
}

template <typename Number>
bool parseAll(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::string_view trimmedField(std::string_view text) {
  constexpr std::string_view hardSpace = "\u00A0";
  const auto isSolid = [](unsigned char byte) { return byte > ' ' && byte < 0x80; };
  if (text.empty() || (isSolid(text.front()) && isSolid(text.back()))) return text;
  text = text::trimWhitespace(text);
  while (text.starts_with(hardSpace)) text = text::trimWhitespace(text.substr(hardSpace.size()));
  while (text.ends_with(hardSpace))
    text = text::trimWhitespace(text.substr(0, text.size() - hardSpace.size()));
  return text;
}

std::string_view withoutFormulaGuard(std::string_view text, const CopyOptions& options) {
  const bool isGuarded =
      text.starts_with('\'') && options.guardsFormulas() && needsFormulaGuard(text);
  return isGuarded ? text.substr(1) : text;
}

// An array's field has each element's text as a string, even if the elements are JSON.
std::optional<std::string> fieldOfJson(std::string_view value, const DataType& type) {
  if (value.starts_with('"') && !type.isJson()) return json::unquote(value);
  if (!value.starts_with('[') || type.element != TypeId::Jsonb) return std::nullopt;
  std::vector<std::string> texts;
  for (const std::string_view element : json::elementsOf(value))
    texts.push_back(element == "null" ? "null" : json::quote(element));
  return json::arrayOf({texts.begin(), texts.end()});
}

FieldReader::FieldReader(const Column& column, const CopyOptions& options)
    : options_(options),
      cast_{readTypeOf(column.type), column.type, CastMode::Assignment, quoteIfNeeded(column.name)},
      dates_(column.type.isTemporal() || column.type.isArray() ? options.datePattern : "",
             options.isDayFirst),
      values_(cast_.from.physical()),
      converted_(column.type.physical()) {}

bool FieldReader::isNull(const files::CsvField& field) const {
  if (!field.isQuoted && field.text == options_.nullText) return true;
  if (cast_.to.isText() || cast_.to.isBinary()) return false;
  const std::string_view text = trimmedField(field.text);
  return text.empty() || text == options_.nullText;
}

Vector FieldReader::read(std::span<const files::CsvField> fields) {
  values_.reset(fields.size());
  for (std::size_t row = 0; row < fields.size(); ++row) {
    std::string_view text = fields[row].text;
    if (isNull(fields[row])) {
      values_.setNull(row);
      continue;
    }
    if (options_.format == CopyOptions::Format::Text && text.find('\\') != std::string_view::npos)
      text = values_.keep(unescaped(text));
    readValue(withoutFormulaGuard(text, options_), cast_.to, values_, row);
  }
  if (isIdentity(cast_)) return values_.view();
  applyCast(cast_, values_.view(), fields.size(), converted_);
  return converted_.view();
}

// Parses `text` as readTypeOf(type) into one row of `out`. A text value is borrowed, not copied.
void FieldReader::readValue(std::string_view text, const DataType& type, VectorBuffer& out,
                            std::size_t row) {
  if (type.isBinary()) return out.set(row, std::string_view(readBinary(text)));
  if (type.isIntegral()) return out.set(row, readInteger(trimmedField(text)));
  if (!text::isValidUtf8(text)) {
    fail(ErrorCode::IllegalData,
         "'{}' is not UTF-8. Name the file's encoding, as in ENCODING 'latin1' or ENCODING "
         "'GB18030'.",
         excerptOfBytes(text));
  }
  switch (type.id) {
    case TypeId::Boolean: return out.set(row, readBoolean(trimmedField(text)));
    case TypeId::Decimal: return out.set(row, readDecimal(trimmedField(text)));
    case TypeId::Float: return out.set(row, readFloating<float>(trimmedField(text)));
    case TypeId::Double: return out.set(row, readFloating<double>(trimmedField(text)));
    case TypeId::Time:
    case TypeId::Date:
    case TypeId::LocalDate:
    case TypeId::LocalTimestamp:
    case TypeId::Timestamp:
      return out.set(row, dates_.read(trimmedField(text), type.id == TypeId::Time));
    case TypeId::Array: return out.set(row, std::string_view(readArray(text)));
    default: out.data<std::string_view>()[row] = text;
  }
}

// Parses an array, which may be a JSON list, a list in brackets or braces, or elements with the
// array separator between them.
std::string FieldReader::readArray(std::string_view text) {
  Items items;
  const bool isInBrackets = text.starts_with('[') && text.ends_with(']');
  if (text.starts_with('[') && nlohmann::json::accept(text)) {
    items = itemsOfJson(json::compact(text));
  } else if (isInBrackets || (text.starts_with('{') && text.ends_with('}'))) {
    items = itemsBetweenCommas(text.substr(1, text.size() - 2), isInBrackets);
  } else {
    for (const std::string_view item : absl::StrSplit(text, options_.arraySeparator))
      items.emplace_back(item.empty() ? std::nullopt : std::optional(item));
  }
  VectorBuffer elements(cast_.from.elementType().physical());
  elements.reset(items.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    items[i] ? readValue(*items[i], cast_.to.elementType(), elements, i) : elements.setNull(i);
  return arrays::encode(elements, cast_.from);
}

std::string FieldReader::readBinary(std::string_view text) const {
  if (options_.binary == CopyOptions::Binary::Ascii) return std::string(text);
  text = trimmedField(text);
  const bool isMarkedHex = text.starts_with("\\x");
  const bool isHex = isMarkedHex || options_.binary == CopyOptions::Binary::Hex;
  std::string bytes;
  if (isHex ? absl::HexStringToBytes(text.substr(isMarkedHex ? 2 : 0), &bytes)
            : absl::Base64Unescape(text, &bytes))
    return bytes;
  fail(ErrorCode::IllegalData, "'{}' is not {}. BINARY_ENCODING takes BASE64, HEX or ASCII.",
       excerptOfBytes(text), isHex ? "hex" : "base64");
}

// Rewrites a number with a decimal point, no plus sign and no thousands separators. Returns an
// empty view if the number's separators do not match the options.
std::string_view FieldReader::plainNumber(std::string_view text, std::string& scratch) const {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  if (options_.thousands.empty() && options_.decimalSeparator == '.') return text;
  const std::size_t point = std::min(text.find(options_.decimalSeparator), text.size());
  std::vector<std::string_view> groups{text.substr(0, point)};
  if (!options_.thousands.empty())
    groups = absl::StrSplit(text.substr(0, point), options_.thousands);
  scratch.clear();
  for (const std::string_view& group : groups) {
    if (group.find('.') != std::string_view::npos || (&group != groups.data() && group.size() != 3))
      return {};
    scratch += group;
  }
  if (point < text.size()) scratch.append(".").append(text.substr(point + 1));
  return scratch;
}

void FieldReader::failNumber(std::string_view text, std::string_view wanted) {
  static const re2::LazyRE2 separated{R"([-+]?\d[\d.,' ]*[.,' ]\d+)"};
  std::string_view hint;
  if (RE2::FullMatch(text, *separated)) {
    hint =
        " If it has a decimal comma, give DECIMAL_SEPARATOR ','; if it marks its thousands, give "
        "that mark as THOUSANDS.";
  } else if (text.size() <= 4 && std::ranges::none_of(text, absl::ascii_isdigit)) {
    hint = " If it stands for no value, name it with the option NULL.";
  }
  const std::string shown = text::isValidUtf8(text) ? text::excerpt(text) : excerptOfBytes(text);
  fail(ErrorCode::IllegalData, "'{}' is not {}.{}", shown, wanted, hint);
}

std::int64_t FieldReader::readInteger(std::string_view text) const {
  std::int64_t whole = 0;
  if (parseAll(text, whole)) return whole;
  std::string scratch;
  const std::string_view plain = plainNumber(text, scratch);
  const std::optional<Decimal> number = decimal::parse(plain);
  const std::optional<std::int64_t> exact = number ? decimal::toInt64(*number) : std::nullopt;
  // 1.0 is accepted as 1, but 1.000 may mean a thousand if no thousands separator was specified.
  const bool mayBeGrouped = options_.thousands.empty() && text.ends_with(".000") &&
                            text.size() <= std::string_view("-999.000").size();
  // A spreadsheet that shortens a long number to 1.23457E+15 has lost its digits.
  const bool isShortened = plain.find_first_of("eE") != std::string_view::npos &&
                           plain.find('.') != std::string_view::npos;
  if (!exact || mayBeGrouped || isShortened) failNumber(text, "a whole number of at most 64 bits");
  return *exact;
}

template <typename Floating>
double FieldReader::readFloating(std::string_view text) const {
  std::string scratch;
  Floating number = 0;
  if (!parseAll(plainNumber(text, scratch), number))
    failNumber(text, "a number that the column can hold");
  return number;
}

Decimal FieldReader::readDecimal(std::string_view text) const {
  std::string scratch;
  const std::optional<Decimal> number = decimal::parse(plainNumber(text, scratch));
  if (!number) failNumber(text, "a number");
  return *number;
}

}  // namespace bennu
