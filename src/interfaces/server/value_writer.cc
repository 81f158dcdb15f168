#include "interfaces/server/value_writer.h"

#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/time/civil_time.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace bennu::server {
namespace {

// Appends a decimal in numeric's binary format, whose digits are in groups of four that are aligned
// at the decimal point.
void appendBinaryNumeric(std::string& out, std::string_view text) {
  constexpr std::uint16_t negative = 0x4000;
  const bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative ? 1 : 0);
  const std::string_view whole = text.substr(0, text.find('.'));
  const std::string_view fraction = text.substr(std::min(whole.size() + 1, text.size()));
  std::string digits = std::string((4 - whole.size() % 4) % 4, '0').append(whole);
  auto weight = static_cast<int>(digits.size() / 4) - 1;
  digits.append(fraction).append((4 - fraction.size() % 4) % 4, '0');

  std::string_view groups = digits;
  for (; groups.starts_with("0000"); --weight) groups.remove_prefix(4);
  while (groups.ends_with("0000")) groups.remove_suffix(4);
  appendNumber(out, static_cast<std::uint16_t>(groups.size() / 4));
  appendNumber(out, static_cast<std::int16_t>(groups.empty() ? 0 : weight));
  appendNumber(out, isNegative ? negative : std::uint16_t{0});
  appendNumber(out, static_cast<std::uint16_t>(fraction.size()));
  for (; !groups.empty(); groups.remove_prefix(4))
    appendNumber(out, static_cast<std::uint16_t>(std::stoi(std::string(groups.substr(0, 4)))));
}

void appendTimestampText(std::string& out, const Timestamp& instant) {
  const absl::CivilSecond time = absl::CivilSecond(1970) + instant.seconds;
  fmt::format_to(std::back_inserter(out), "{:04}-{:02}-{:02} {:02}:{:02}:{:02}",
                 time.year() > 0 ? time.year() : 1 - time.year(), time.month(), time.day(),
                 time.hour(), time.minute(), time.second());
  if (instant.nanos >= 1000) {
    fmt::format_to(std::back_inserter(out), ".{:06}", instant.nanos / 1000);
    out.resize(out.find_last_not_of('0') + 1);
  }
  out += time.year() > 0 ? "+00" : "+00 BC";
}

template <typename Floating>
void appendFloatingText(std::string& out, Floating value) {
  if (std::isnan(value)) {
    out += "NaN";
  } else if (std::isinf(value)) {
    out += value < 0 ? "-Infinity" : "Infinity";
  } else {
    fmt::format_to(std::back_inserter(out), "{}", value);
  }
}

// Appends one value in the binary format. `from` is a ResultSet or an Array.
template <typename Source, typename Index>
void appendBinary(std::string& out, const Source& from, Index index, Oid type) {
  switch (type) {
    case oids::boolean: out += from.template get<bool>(index) ? '\1' : '\0'; return;
    case oids::int2: return appendNumber(out, from.template get<std::int16_t>(index));
    case oids::int4: return appendNumber(out, from.template get<std::int32_t>(index));
    case oids::int8: return appendNumber(out, from.template get<std::int64_t>(index));
    case oids::float4:
      return appendNumber(out, std::bit_cast<std::uint32_t>(from.template get<float>(index)));
    case oids::float8:
      return appendNumber(out, std::bit_cast<std::uint64_t>(from.template get<double>(index)));
    case oids::numeric:
      return appendBinaryNumeric(out, from.template get<Decimal>(index).toString());
    case oids::timestamptz: {
      const auto instant = from.template get<Timestamp>(index);
      std::int64_t micros = 0;
      if (__builtin_mul_overflow(instant.seconds - epochSeconds, microsInSecond, &micros))
        refuse("22008", "A date is too far off for PostgreSQL's binary form.");
      return appendNumber(out, micros + instant.nanos / 1000);
    }
    case oids::bytea: {
      const auto bytes = from.template get<std::vector<std::byte>>(index);
      out.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
      return;
    }
    default:
      out += from.template get<
          std::conditional_t<std::same_as<Source, Array>, std::string, std::string_view>>(index);
  }
}

template <typename Source, typename Index>
void appendText(std::string& out, const Source& from, Index index, Oid type) {
  switch (type) {
    case oids::boolean: out += from.template get<bool>(index) ? 't' : 'f'; return;
    case oids::int2:
    case oids::int4:
    case oids::int8: out += fmt::format_int(from.template get<std::int64_t>(index)).c_str(); return;
    case oids::float4: return appendFloatingText(out, from.template get<float>(index));
    case oids::float8: return appendFloatingText(out, from.template get<double>(index));
    case oids::numeric: out += from.template get<Decimal>(index).toString(); return;
    case oids::timestamptz: return appendTimestampText(out, from.template get<Timestamp>(index));
    case oids::bytea: {
      std::string bytes;
      appendBinary(bytes, from, index, type);
      out.append("\\x").append(absl::BytesToHexString(bytes));
      return;
    }
    default: appendBinary(out, from, index, type);
  }
}

// Appends a length followed by the bytes that `append` writes, or only a length of -1 for NULL.
template <typename Append>
void appendValue(std::string& out, bool isNull, const Append& append) {
  const std::size_t start = out.size();
  appendNumber(out, std::int32_t{-1});
  if (isNull) return;
  append();
  setLength(out, start, out.size() - start - sizeof(std::int32_t));
}

bool isNull(const Array::Element& element) {
  return std::holds_alternative<std::monostate>(element);
}

void appendBinaryArray(std::string& out, const Array& array, Oid element) {
  appendNumber(out, std::int32_t{array.empty() ? 0 : 1});
  appendNumber(out, std::int32_t{std::ranges::any_of(array.elements(), isNull) ? 1 : 0});
  appendNumber(out, element);
  if (array.empty()) return;
  appendNumber(out, static_cast<std::int32_t>(array.size()));
  appendNumber(out, std::int32_t{1});  // This is the array's lower bound.
  for (std::size_t i = 0; i < array.size(); ++i)
    appendValue(out, isNull(array.elements()[i]),
                [&] { appendBinary(out, array, i + 1, element); });
}

void appendTextArray(std::string& out, const Array& array, Oid element) {
  out += '{';
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (i > 0) out += ',';
    if (isNull(array.elements()[i])) {
      out += "NULL";
      continue;
    }
    std::string text;
    appendText(text, array, i + 1, element);
    const bool needsQuotes = text.empty() || absl::EqualsIgnoreCase(text, "NULL") ||
                             text.find_first_of("{},\"\\ \t\n\r\v\f") != std::string::npos;
    out += needsQuotes ? '"' + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"'
                       : text;
  }
  out += '}';
}

}  // namespace

void writeRow(std::string& out, const ResultSet& row, std::span<const WireColumn> columns,
              const Formats& formats) {
  MessageWriter message(out, 'D');
  message.number(static_cast<std::uint16_t>(columns.size()));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const int column = static_cast<int>(i) + 1;
    const Oid type = columns[i].type;
    appendValue(out, row.isNull(column), [&] {
      if (const Oid element = elementOf(type))
        return (formats.isBinary(i) ? appendBinaryArray : appendTextArray)(
            out, row.getArray(column), element);
      formats.isBinary(i) ? appendBinary(out, row, column, type)
                          : appendText(out, row, column, type);
    });
  }
}

}  // namespace bennu::server
