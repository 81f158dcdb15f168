#include "base/types/postgres_binary.h"

#include <bit>
#include <cstring>

#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"
#include "base/types/postgres_types.h"

namespace bennu::postgres {
namespace {

// Dates and timestamps count from the start of 2000.
constexpr std::int64_t epochDays = 10'957;
constexpr std::uint16_t negativeSign = 0x4000;
constexpr char jsonbVersion = 1;

[[noreturn]] void failBinary(const DataType& type) {
  failAs(states::invalidBinaryRepresentation, {}, ErrorCode::IllegalData,
         "The bytes are not the binary form of {}.", formatType(oidOf(type)));
}

template <std::integral T>
void appendInteger(std::string& out, std::int64_t value) {
  appendBigEndian(out, static_cast<std::uint64_t>(value), sizeof(T));
}

// Reads the parts of one binary value.
class BinaryReader {
 public:
  BinaryReader(std::string_view bytes, const DataType& type, const Style& style)
      : rest_(bytes), type_(type), style_(style) {}

  Value readAll() {
    Value value = read();
    if (!rest_.empty()) failBinary(type_);
    return value;
  }

 private:
  std::string_view take(std::size_t count) {
    if (count > rest_.size()) failBinary(type_);
    return takeBytes(rest_, count);
  }

  template <std::integral T>
  T number() {
    return static_cast<T>(loadBigEndian(take(sizeof(T)).data(), sizeof(T)));
  }

  Value read() {
    if (type_.isBinary()) return Value(take(rest_.size()));
    if (type_.domain >= Domain::Oid && !type_.isArray())
      return Value(std::int64_t{number<std::uint32_t>()});
    if (type_.domain == Domain::Tid && !type_.isArray()) {
      const std::int64_t block = number<std::uint32_t>();
      return Value(block << 16 | number<std::uint16_t>());
    }
    switch (type_.id) {
      case TypeId::Boolean: return Value::boolean(number<std::uint8_t>() != 0);
      case TypeId::TinyInt:
      case TypeId::SmallInt: return Value(std::int64_t{number<std::int16_t>()});
      case TypeId::Integer: return Value(std::int64_t{number<std::int32_t>()});
      case TypeId::BigInt: return Value(number<std::int64_t>());
      case TypeId::Float: return Value(double{std::bit_cast<float>(number<std::uint32_t>())});
      case TypeId::Double: return Value(std::bit_cast<double>(number<std::uint64_t>()));
      case TypeId::Decimal: return Value(readNumeric());
      case TypeId::Time:
      case TypeId::Date: return Value(calendar::toMillis(readTimestamp()));
      case TypeId::Timestamp:
      case TypeId::LocalTimestamp: return Value(readTimestamp());
      case TypeId::LocalDate: return Value(readDate());
      case TypeId::LocalTime: return Value(readTime());
      case TypeId::Interval: return Value(readInterval());
      case TypeId::Uuid: return Value(take(16));
      case TypeId::Array: return Value(readArray());
      case TypeId::Jsonb:
        if (take(1).front() != jsonbVersion) failBinary(type_);
        [[fallthrough]];
      default: return parseField(take(rest_.size()), type_, /*isBinary=*/false, style_);
    }
  }

  Timestamp readTimestamp() {
    const auto micros = number<std::int64_t>();
    if (micros == INT64_MAX || micros == INT64_MIN) return calendar::infinity(micros > 0);
    return calendar::fromMicros(Int128{epochDays} * calendar::microsPerDay + micros);
  }

  std::int64_t readDate() {
    const auto days = number<std::int32_t>();
    if (days == INT32_MAX || days == INT32_MIN)
      return calendar::startOfDay(calendar::infinity(days > 0));
    return (epochDays + days) * calendar::millisPerDay;
  }

  std::int64_t readTime() {
    const auto micros = number<std::int64_t>();
    if (micros < 0 || micros > calendar::microsPerDay)
      failAs(states::datetimeFieldOverflow, {}, ErrorCode::IllegalData,
             "The time is out of range.");
    return micros;
  }

  std::string readInterval() {
    const auto micros = number<std::int64_t>();
    const auto days = number<std::int32_t>();
    return intervals::encode({number<std::int32_t>(), days, micros});
  }

  Decimal readNumeric() {
    const int groups = number<std::uint16_t>();
    const int weight = number<std::int16_t>();
    const auto sign = number<std::uint16_t>();
    const int scale = number<std::uint16_t>();
    if (sign != 0 && sign != negativeSign)
      fail(ErrorCode::NotSupported, "A numeric cannot be NaN or infinite.");
    std::string digits = sign == negativeSign ? "-0" : "0";
    for (int i = 0; i < groups; ++i) {
      const auto group = number<std::uint16_t>();
      if (group > 9'999) failBinary(type_);
      digits += fmt::format("{:04}", group);
    }
    const Decimal value =
        decimal::round(Decimal(fmt::format("{}e{}", digits, 4 * (weight + 1 - groups))), scale);
    return scale > decimal::maxDigits
               ? value
               : decimal::fit(value, decimal::maxDigits, scale).value_or(value);
  }

  std::string readArray() {
    const auto dimensions = number<std::uint32_t>();
    number<std::int32_t>();  // This says whether there are NULLs.
    const std::optional<DataType> element = typeWithOid(number<Oid>());
    if (!element || element->physical() != type_.elementType().physical() ||
        element->isText() != type_.elementType().isText())
      failBinary(type_);
    const std::uint32_t count = dimensions == 0 ? 0 : number<std::uint32_t>();
    if (dimensions > 1) fail(ErrorCode::NotSupported, "An array has one dimension.");
    if (dimensions > 0) number<std::int32_t>();  // This is the lower bound.
    std::string array;
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto size = number<std::int32_t>();
      arrays::append(array, type_,
                     size == -1 ? Value()
                                : BinaryReader(take(static_cast<std::uint32_t>(size)),
                                               type_.elementType(), style_)
                                      .readAll());
    }
    return array;
  }

  std::string_view rest_;
  DataType type_;
  const Style& style_;
};

// The digits of a numeric are in groups of four, which are aligned at the decimal point.
void appendBinary(std::string& out, const Decimal& value, const DataType& /*type*/,
                  const Style& /*style*/) {
  const std::string written = value.toString();
  const std::string_view text = text::trimLeft(written, "-");
  const std::string_view whole = text.substr(0, text.find('.'));
  const std::string_view fraction = text.substr(std::min(whole.size() + 1, text.size()));
  std::string digits = std::string((4 - whole.size() % 4) % 4, '0').append(whole);
  auto weight = static_cast<int>(digits.size() / 4) - 1;
  digits.append(fraction).append((4 - fraction.size() % 4) % 4, '0');
  std::string_view groups = digits;
  for (; groups.starts_with("0000"); --weight) groups.remove_prefix(4);
  while (groups.ends_with("0000")) groups.remove_suffix(4);
  appendInteger<std::int16_t>(out, std::ssize(groups) / 4);
  appendInteger<std::int16_t>(out, groups.empty() ? 0 : weight);
  appendInteger<std::int16_t>(out, value.unscaled() < 0 ? negativeSign : 0);
  appendInteger<std::int16_t>(out, std::ssize(fraction));
  while (!groups.empty())
    appendInteger<std::int16_t>(out, std::stoi(std::string(takeBytes(groups, 4))));
}

void appendBinary(std::string& out, const Timestamp& value, const DataType& /*type*/,
                  const Style& /*style*/) {
  if (calendar::isInfinite(value))
    return appendInteger<std::int64_t>(out, value.seconds > 0 ? INT64_MAX : INT64_MIN);
  const Int128 micros = calendar::toMicros(value) - Int128{epochDays} * calendar::microsPerDay;
  if (micros != static_cast<std::int64_t>(micros))
    failAs(states::datetimeFieldOverflow, {}, ErrorCode::Arithmetic,
           "A date is too far off for PostgreSQL's binary form.");
  appendInteger<std::int64_t>(out, static_cast<std::int64_t>(micros));
}

void appendBinary(std::string& out, std::int64_t value, const DataType& type, const Style& style) {
  if (type.isInstant()) return appendBinary(out, calendar::fromMillis(value), type, style);
  if (type.id == TypeId::LocalDate)
    value =
        std::clamp<std::int64_t>(value / calendar::millisPerDay - epochDays, INT32_MIN, INT32_MAX);
  appendBigEndian(out, static_cast<std::uint64_t>(value), entryOf(type).size);
}

void appendBinary(std::string& out, double value, const DataType& type, const Style& /*style*/) {
  type.id == TypeId::Float
      ? appendBigEndian(out, std::bit_cast<std::uint32_t>(static_cast<float>(value)), sizeof(float))
      : appendBigEndian(out, std::bit_cast<std::uint64_t>(value), sizeof(double));
}

void appendBinaryArray(std::string& out, std::string_view array, const DataType& type,
                       const Style& style) {
  const VectorBuffer elements = arrays::decode(array, type);
  appendInteger<std::int32_t>(out, elements.size() > 0 ? 1 : 0);
  appendInteger<std::int32_t>(out, elements.view().nulls ? 1 : 0);
  appendInteger<Oid>(out, entryOf(type).oid);
  if (elements.size() == 0) return;
  appendInteger<std::int32_t>(out, static_cast<std::int64_t>(elements.size()));
  appendInteger<std::int32_t>(out, type.domain == Domain::Vector ? 0 : 1);
  for (std::size_t i = 0; i < elements.size(); ++i)
    appendField(out, elements.view(i), 0, type.elementType(), /*isBinary=*/true, style);
}

void appendBinary(std::string& out, std::string_view value, const DataType& type,
                  const Style& style) {
  if (type.isArray()) return appendBinaryArray(out, value, type, style);
  if (type.id == TypeId::Interval) {
    const Interval interval = intervals::decode(value);
    appendInteger<std::int64_t>(out, interval.microseconds);
    appendInteger<std::int32_t>(out, interval.days);
    return appendInteger<std::int32_t>(out, interval.months);
  }
  if (type.id == TypeId::Jsonb) out += jsonbVersion;
  type.id == TypeId::Jsonb || type.id == TypeId::Char ? out += formatText(Value(value), type, style)
                                                      : out += value;
}

}  // namespace

void requireText(std::string_view bytes) {
  if (!text::isValidUtf8(bytes) || bytes.find('\0') != std::string_view::npos)
    failAs(states::characterNotInRepertoire, {}, ErrorCode::IllegalData,
           "The text is not UTF-8, or has a zero byte.");
}

Value parseField(std::string_view bytes, const DataType& type, bool isBinary, const Style& style) {
  if (isBinary) return BinaryReader(bytes, type, style).readAll();
  requireText(bytes);
  return parseText(bytes, type, style);
}

void appendField(std::string& out, const Vector& values, std::size_t row, const DataType& type,
                 bool isBinary, const Style& style) {
  const std::size_t start = out.size();
  appendInteger<std::int32_t>(out, -1);
  if (values.isNull(row)) return;
  if (isBinary) {
    withPhysical(values.physical,
                 [&]<typename T>() { appendBinary(out, values.at<T>(row), type, style); });
  } else {
    appendText(out, values, row, type, style);
  }
  const std::uint32_t length =
      __builtin_bswap32(static_cast<std::uint32_t>(out.size() - start - sizeof length));
  std::memcpy(out.data() + start, &length, sizeof length);
}

}  // namespace bennu::postgres
