#include "interfaces/server/value_reader.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <absl/time/time.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <bit>

namespace bennu::server {
namespace {

using Element = Array::Element;

constexpr std::int64_t secondsInDay = 86'400;

[[noreturn]] void refuseText(std::string_view text, std::string_view wanted) {
  constexpr std::size_t maxShown = 60;
  refuse(states::badText, "The bind '{}' is not {}.", absl::CHexEscape(text.substr(0, maxShown)),
         wanted);
}

Element bytesOf(std::string_view bytes) {
  const auto* first = reinterpret_cast<const std::byte*>(bytes.data());
  return std::vector<std::byte>(first, first + bytes.size());
}

Timestamp timestampOf(absl::Time time) {
  const std::int64_t seconds = absl::ToUnixSeconds(time);
  return {seconds, static_cast<std::int32_t>(
                       absl::ToInt64Nanoseconds(time - absl::FromUnixSeconds(seconds)))};
}

// Parses a date, a time or both. Each may have a zone offset, because the JDBC driver appends its
// own so that it reads the same value back. The offset is ignored unless `usesOffset` is set.
Timestamp readInstant(std::string_view text, bool usesOffset) {
  static const re2::LazyRE2 form{
      R"((\d{4,}-\d+-\d+)?[ T]*(?:(\d+:\d+)(:\d+(?:\.\d+)?)?)? *(?:Z|UTC|GMT|([-+][\d:]+))?)"};
  std::string day;
  std::string minute;
  std::string second;
  std::string offset;
  const auto orElse = [](const std::string& part, std::string_view usual) {
    return part.empty() ? usual : part;
  };
  absl::Time time;
  if (!RE2::FullMatch(text, *form, &day, &minute, &second, &offset) || (day + minute).empty() ||
      !absl::ParseTime("%Y-%m-%d %H:%M:%E*S%E*z",
                       fmt::format("{} {}{}{}", orElse(day, "1970-01-01"), orElse(minute, "00:00"),
                                   orElse(second, ":00"), usesOffset ? orElse(offset, "Z") : "Z"),
                       &time, nullptr) ||
      time == absl::InfiniteFuture())
    refuseText(text, "a date or a time in ISO 8601's form");
  return timestampOf(time);
}

Element readText(std::string_view text, Oid type) {
  switch (type) {
    case oids::boolean:
      if (bool value = false; absl::SimpleAtob(text, &value)) return value;
      if (absl::EqualsIgnoreCase(text, "on") || absl::EqualsIgnoreCase(text, "off"))
        return text.size() == 2;
      refuseText(text, "true or false");
    case oids::int2:
    case oids::int4:
    case oids::int8:
      if (std::int64_t value = 0; absl::SimpleAtoi(text, &value)) return value;
      // The integer type may be only the server's inference, so accept any number. The engine
      // rejects the value if it does need an integer.
      if (double value = 0; absl::SimpleAtod(text, &value))
        return Decimal(absl::StripAsciiWhitespace(text));
      refuseText(text, "a whole number");
    case oids::float4:
      if (float value = 0; absl::SimpleAtof(text, &value)) return double{value};
      refuseText(text, "a number");
    case oids::float8:
      if (double value = 0; absl::SimpleAtod(text, &value)) return value;
      refuseText(text, "a number");
    case oids::numeric: return Decimal(absl::StripAsciiWhitespace(text));
    case oids::date:
    case oids::time:
    case oids::timestamp:
    case oids::timestamptz:
      return readInstant(absl::StripAsciiWhitespace(text), type == oids::timestamptz);
    case oids::bytea:
      if (std::string bytes;
          text.starts_with("\\x") && absl::HexStringToBytes(text.substr(2), &bytes))
        return bytesOf(bytes);
      if (!absl::StrContains(text, '\\')) return bytesOf(text);
      refuseText(text, "\\x and pairs of hex digits");
    default: return std::string(text);
  }
}

Decimal readBinaryNumeric(FieldReader& fields) {
  constexpr std::uint16_t negative = 0x4000;
  const auto groups = fields.number<std::uint16_t>();
  const auto weight = fields.number<std::int16_t>();
  const auto sign = fields.number<std::uint16_t>();
  fields.number<std::uint16_t>();  // Skip the display scale.
  if (sign != 0 && sign != negative)
    refuse(states::badBinary, "A DECIMAL cannot be NaN or infinite.");
  std::string text = sign == negative ? "-0" : "0";
  for (std::uint16_t i = 0; i < groups; ++i) {
    const auto group = fields.number<std::uint16_t>();
    if (group > 9'999) refuse(states::badBinary, "A numeric has a digit past 9999.");
    text += fmt::format("{:04}", group);
  }
  // Remove the zeros that only pad the last group, or they would count towards the 38-digit limit.
  int exponent = 4 * (weight + 1 - groups);
  for (; groups > 0 && exponent < 0 && text.ends_with('0') && text.size() > 2; ++exponent)
    text.pop_back();
  return Decimal(fmt::format("{}e{}", text, groups == 0 ? 0 : exponent));
}

Element takeBinary(FieldReader& fields, Oid type) {
  const auto after = [](std::int64_t seconds, std::int64_t micros) {
    return timestampOf(absl::FromUnixSeconds(seconds) + absl::Microseconds(micros));
  };
  switch (type) {
    case oids::boolean: return fields.number<char>() != 0;
    case oids::int2: return std::int64_t{fields.number<std::int16_t>()};
    case oids::int4: return std::int64_t{fields.number<std::int32_t>()};
    case oids::int8: return fields.number<std::int64_t>();
    case oids::float4: return double{std::bit_cast<float>(fields.number<std::uint32_t>())};
    case oids::float8: return std::bit_cast<double>(fields.number<std::uint64_t>());
    case oids::numeric: return readBinaryNumeric(fields);
    case oids::date: return after(epochSeconds + fields.number<std::int32_t>() * secondsInDay, 0);
    case oids::time: return after(0, fields.number<std::int64_t>());
    case oids::timestamp:
    case oids::timestamptz: return after(epochSeconds, fields.number<std::int64_t>());
    case oids::bytea: return bytesOf(fields.bytes(fields.rest().size()));
    case oids::uuid: {
      std::string text = absl::BytesToHexString(fields.bytes(16));
      for (const std::size_t position : {20, 16, 12, 8}) text.insert(position, "-");
      return text;
    }
    case oids::jsonb: fields.bytes(1); [[fallthrough]];  // Skip the version byte.
    case oids::text:
    case oids::varchar:
    case oids::bpchar:
    case oids::json: return std::string(fields.bytes(fields.rest().size()));
    default: refuse(states::notSupported, "A binary bind of type {} is not supported.", type);
  }
}

Element readBinary(std::string_view bytes, Oid type) {
  FieldReader fields(bytes);
  Element value = takeBinary(fields, type);
  fields.requireEnd();
  return value;
}

Array readBinaryArray(std::string_view bytes) {
  FieldReader fields(bytes);
  const auto dimensions = fields.number<std::uint32_t>();
  if (dimensions > 1) refuse(states::notSupported, "An ARRAY has one dimension.");
  fields.number<std::int32_t>();  // Skip the flag that says whether there are NULLs.
  const Oid type = fields.number<Oid>();
  const std::uint32_t count = dimensions == 0 ? 0 : fields.number<std::uint32_t>();
  if (dimensions > 0) fields.number<std::int32_t>();  // Skip the lower bound.
  std::vector<Element> elements;
  while (elements.size() < count) {
    const std::optional<std::string_view> element = fields.value();
    elements.push_back(element ? readBinary(*element, type) : Element());
  }
  fields.requireEnd();
  return elements;
}

// Removes one element, quoted or not, from the front of `list`. Returns nullopt for NULL.
std::optional<std::string> takeElement(std::string_view& list) {
  list = absl::StripLeadingAsciiWhitespace(list);
  if (list.starts_with('{')) refuse(states::notSupported, "An ARRAY has one dimension.");
  const bool isQuoted = absl::ConsumePrefix(&list, "\"");
  std::string text;
  for (; !list.empty() && list.front() != (isQuoted ? '"' : ','); list.remove_prefix(1)) {
    if (list.front() == '\\' && list.size() > 1) list.remove_prefix(1);
    text += list.front();
  }
  if (isQuoted && !absl::ConsumePrefix(&list, "\"")) refuseText(text, "closed by a quote");
  list = absl::StripLeadingAsciiWhitespace(list);
  if (isQuoted) return text;
  absl::StripTrailingAsciiWhitespace(&text);
  return absl::EqualsIgnoreCase(text, "NULL") ? std::nullopt : std::optional(text);
}

}  // namespace

Array readTextArray(std::string_view text, Oid type) {
  std::string_view list = absl::StripAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&list, "{") || !absl::ConsumeSuffix(&list, "}"))
    refuseText(text, "an array in braces");
  std::vector<Element> elements;
  for (bool hasMore = !absl::StripAsciiWhitespace(list).empty(); hasMore;) {
    const std::optional<std::string> element = takeElement(list);
    elements.push_back(element ? readText(*element, type) : Element());
    hasMore = absl::ConsumePrefix(&list, ",");
  }
  if (!absl::StripAsciiWhitespace(list).empty())
    refuseText(text, "an array with commas between its elements");
  return elements;
}

BindValue readValue(std::string_view bytes, Oid type, bool isBinary) try {
  if (const Oid element = elementOf(type))
    return BindValue(std::in_place_type<Array>,
                     isBinary ? readBinaryArray(bytes) : readTextArray(bytes, element));
  return BindValue(std::in_place_type<Element>,
                   isBinary ? readBinary(bytes, type) : readText(bytes, type));
} catch (const FatalError&) {
  // The message itself was well formed, so the error need not end the connection.
  refuse(states::badBinary, "A binary bind has the wrong length for type {}.", type);
}

BindValue sampleOf(Oid type) {
  const Oid scalar = elementOf(type) != 0 ? elementOf(type) : type;
  const bool isInstant = scalar == oids::date || scalar == oids::time ||
                         scalar == oids::timestamp || scalar == oids::timestamptz;
  const Element value = readText(isInstant ? "2000-01-01" : "1", scalar);
  return scalar == type ? BindValue(std::in_place_type<Element>, value)
                        : BindValue(std::in_place_type<Array>, std::vector{value});
}

void bindValue(PreparedStatement& statement, int index, const BindValue& value) {
  if (const auto* array = std::get_if<Array>(&value)) return statement.setArray(index, *array);
  std::visit(
      [&]<typename T>(const T& held) {
        if constexpr (std::same_as<T, std::monostate>) {
          statement.setNull(index);
        } else {
          statement.set(index, held);
        }
      },
      std::get<Element>(value));
}

}  // namespace bennu::server
