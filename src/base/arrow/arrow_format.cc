#include "base/arrow/arrow_format.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <algorithm>
#include <array>
#include <vector>

#include "base/arrow/arrow_handles.h"
#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using enum ArrowFormat::Kind;

constexpr std::int64_t micro = calendar::nanosPerMicro;
constexpr std::int64_t milli = calendar::nanosPerMilli;
constexpr std::int64_t second = calendar::nanosPerSecond;

struct KnownFormat {
  std::string_view text;
  ArrowFormat format;
};

// An unsigned integer is read as the next wider signed type.
constexpr auto knownFormats = std::to_array<KnownFormat>({
    {"n", {Null, TypeId::Null}},
    {"b", {Boolean, TypeId::Boolean}},
    {"c", {Signed, TypeId::TinyInt, 1}},
    {"s", {Signed, TypeId::SmallInt, 2}},
    {"i", {Signed, TypeId::Integer, 4}},
    {"l", {Signed, TypeId::BigInt, 8}},
    {"C", {Unsigned, TypeId::SmallInt, 1}},
    {"S", {Unsigned, TypeId::Integer, 2}},
    {"I", {Unsigned, TypeId::BigInt, 4}},
    {"L", {Unsigned, TypeId::Decimal, 8}},
    {"e", {Floating, TypeId::Float, 2}},
    {"f", {Floating, TypeId::Float, 4}},
    {"g", {Floating, TypeId::Double, 8}},
    {"z", {Bytes, TypeId::Varbinary, 4}},
    {"Z", {Bytes, TypeId::Varbinary, 8}},
    {"vz", {BytesView, TypeId::Varbinary}},
    {"u", {Bytes, TypeId::Varchar, 4}},
    {"U", {Bytes, TypeId::Varchar, 8}},
    {"vu", {BytesView, TypeId::Varchar}},
    {"tdD", {Date, TypeId::LocalDate, 4, calendar::secondsPerDay* second}},
    {"tdm", {Date, TypeId::LocalDate, 8, milli}},
    {"tts", {Time, TypeId::LocalTime, 4, second}},
    {"ttm", {Time, TypeId::LocalTime, 4, milli}},
    {"ttu", {Time, TypeId::LocalTime, 8, micro}},
    {"ttn", {Time, TypeId::LocalTime, 8, 1}},
    {"tss", {Timestamp, TypeId::LocalTimestamp, 8, second}},
    {"tsm", {Timestamp, TypeId::LocalTimestamp, 8, milli}},
    {"tsu", {Timestamp, TypeId::LocalTimestamp, 8, micro}},
    {"tsn", {Timestamp, TypeId::LocalTimestamp, 8, 1}},
    {"tDs", {Duration, TypeId::Interval, 8, second}},
    {"tDm", {Duration, TypeId::Interval, 8, milli}},
    {"tDu", {Duration, TypeId::Interval, 8, micro}},
    {"tDn", {Duration, TypeId::Interval, 8, 1}},
    {"tiM", {Interval, TypeId::Interval, 4}},
    {"tiD", {Interval, TypeId::Interval, 8}},
    {"tin", {Interval, TypeId::Interval, 16}},
    {"d", {Decimal, TypeId::Decimal, 16}},
    {"w", {FixedBytes, TypeId::Varbinary}},
    {"+l", {List, {}, 4}},
    {"+L", {List, {}, 8}},
    {"+vl", {ListView, {}, 4}},
    {"+vL", {ListView, {}, 8}},
    {"+w", {FixedList}},
    {"+s", {Struct, TypeId::Json}},
    {"+m", {Map, TypeId::Json, 4}},
    {"+r", {RunEnds}},
});

// Applies the text after the colon of a format. Returns false if it is malformed.
bool addParameters(ArrowFormat& format, std::string_view text) {
  if (format.kind == Timestamp && !text.empty()) format.type = TypeId::Timestamp;
  if (format.kind == FixedBytes || format.kind == FixedList)
    return absl::SimpleAtoi(text, &format.width);
  if (format.kind != Decimal) return true;
  const std::vector<std::string_view> parts = absl::StrSplit(text, ',');
  int precision = 0;
  std::size_t bits = 128;
  if (parts.size() < 2 || !absl::SimpleAtoi(parts[0], &precision) ||
      !absl::SimpleAtoi(parts[1], &format.scale) ||
      (parts.size() > 2 && !absl::SimpleAtoi(parts[2], &bits)))
    return false;
  format.width = bits / 8;
  if (precision > 0 && precision <= decimal::maxDigits && format.scale >= 0 &&
      format.scale <= precision)
    format.type = DataType::decimal(precision, format.scale);
  return bits == 32 || bits == 64 || bits == 128 || bits == 256;
}

}  // namespace

ArrowFormat formatOf(const ArrowSchema& field) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(field.format, absl::MaxSplits(':', 1));
  const auto* known = std::ranges::find(knownFormats, parts.first, &KnownFormat::text);
  ArrowFormat format = known == knownFormats.end() ? ArrowFormat() : known->format;
  if (known == knownFormats.end() || !addParameters(format, parts.second))
    fail(ErrorCode::NotSupported, "Bennu has no type for Arrow's format {:?}{}.", field.format,
         parts.first.starts_with("+u") ? ", which is a union" : "");
  if (format.kind == Unsigned && format.type.id == TypeId::Decimal)
    format.type = DataType::decimal(20, 0);
  const std::string_view extension = extensionOf(field);
  if (extension == "arrow.uuid" && format.kind == FixedBytes && format.width == 16)
    format.type = TypeId::Uuid;
  if (extension == "arrow.json" && format.type.isText()) format.type = TypeId::Json;
  return format;
}

}  // namespace bennu
