#include "base/types/key_codec.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/common/bytes.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

// Each type is written in ascending form, and DESC then inverts every byte. A reader undoes the
// inversion by XORing each byte with the mask that this function returns.
char flipOf(const KeyPart& part) { return part.isDescending ? '\xFF' : '\0'; }

void invertFrom(std::string& key, std::size_t start) {
  for (char& byte : std::span(key).subspan(start)) byte = static_cast<char>(~byte);
}

std::uint64_t takeFixed(std::string_view& key, std::size_t width, char flip) {
  const std::uint64_t bits = loadBigEndian(takeBytes(key, width).data(), width);
  return flip ? bits ^ (UINT64_MAX >> (64 - 8 * width)) : bits;
}

// An integer is encoded big-endian, with its sign bit inverted.

std::uint64_t signBit(std::size_t width) { return std::uint64_t{1} << (8 * width - 1); }

void appendInteger(std::string& key, std::int64_t value, std::size_t width) {
  appendBigEndian(key, static_cast<std::uint64_t>(value) + signBit(width), width);
}

std::int64_t takeInteger(std::string_view& key, std::size_t width, char flip) {
  return static_cast<std::int64_t>(takeFixed(key, width, flip) - signBit(width));
}

// A floating-point number is encoded as its IEEE bits. A negative number has all its bits inverted,
// and any other number has only its sign bit inverted.

template <typename Floating, typename Bits>
void appendFloating(std::string& key, double value) {
  const auto canonical = std::isnan(value) ? std::numeric_limits<Floating>::quiet_NaN()
                                           : static_cast<Floating>(value) + Floating{0};
  const auto bits = std::bit_cast<Bits>(canonical);
  appendBigEndian(key, canonical < 0 ? ~bits : bits | signBit(sizeof(Bits)), sizeof(Bits));
}

template <typename Floating, typename Bits>
double takeFloating(std::string_view& key, char flip) {
  const std::uint64_t bits = takeFixed(key, sizeof(Bits), flip);
  const std::uint64_t sign = signBit(sizeof(Bits));
  return std::bit_cast<Floating>(static_cast<Bits>(bits & sign ? bits ^ sign : ~bits));
}

// A DECIMAL starts with a sign byte, which is the whole encoding of zero. Any other value is
// written as 0.digits x 10^exponent: a two-byte exponent, one byte for each pair of digits (the
// pair plus one), and a zero byte. A negative number has all the bytes after the sign inverted.

enum DecimalSign : char { Negative = 1, Zero = 2, Positive = 3 };
constexpr std::size_t exponentWidth = 2;

void appendDecimal(std::string& key, const Decimal& value) {
  if (value.unscaled() == 0) return key.push_back(Zero);
  key.push_back(value.unscaled() < 0 ? Negative : Positive);
  const std::size_t start = key.size();
  std::string digits = fmt::to_string(decimal::magnitude(value.unscaled()));
  appendInteger(key, std::ssize(digits) - value.scale(), exponentWidth);
  digits.resize(digits.find_last_not_of('0') + 1);
  if (digits.size() % 2 != 0) digits.push_back('0');
  for (std::size_t i = 0; i < digits.size(); i += 2) {
    key.push_back(static_cast<char>((digits[i] - '0') * 10 + (digits[i + 1] - '0') + 1));
  }
  key.push_back('\0');
  if (value.unscaled() < 0) invertFrom(key, start);
}

Decimal takeDecimal(std::string_view& key, const DataType& type, char flip) {
  const int sign = takeBytes(key, 1).front() ^ flip;
  if (sign == Zero) return Decimal(0, std::max<int>(type.scale, 0));
  if (sign == Negative) flip = static_cast<char>(~flip);
  int scale = -static_cast<int>(takeInteger(key, exponentWidth, flip));
  Int128 unscaled = 0;
  while (const int pair = static_cast<unsigned char>(takeBytes(key, 1).front() ^ flip)) {
    if (pair > 100 || !decimal::hasAtMostDigits(unscaled, decimal::maxDigits - 2)) failTruncated();
    unscaled = unscaled * 100 + (pair - 1);
    scale += 2;
  }
  const Decimal value = decimal::withoutTrailingZeros(
      decimal::withinLimits(Decimal(sign == Negative ? -unscaled : unscaled, scale)));
  return type.length == 0 ? value : decimal::fit(value, type.length, type.scale).value_or(value);
}

// Text and binary values are encoded as their bytes followed by the terminator 00. The byte 00 is
// escaped as 01 01, and the byte 01 as 01 02.

constexpr char escape = '\1';

bool needsEscape(char byte) { return static_cast<unsigned char>(byte) <= escape; }

void appendEscaped(std::string& key, std::string_view bytes) {
  while (true) {
    const std::size_t plain = std::ranges::find_if(bytes, needsEscape) - bytes.begin();
    key.append(takeBytes(bytes, plain));
    if (bytes.empty()) return;
    key.push_back(escape);
    key.push_back(static_cast<char>(takeBytes(bytes, 1).front() + 1));
  }
}

// Removes one string from `key`, and returns its escaped bytes without the terminator.
std::string_view takeEscaped(std::string_view& key, char flip) {
  const std::string_view escaped = takeBytes(key, key.find(flip));
  key.remove_prefix(1);
  return escaped;
}

std::string_view takeUnescaped(std::string_view& key, char flip, VectorBuffer& out) {
  const std::string_view escaped = takeEscaped(key, flip);
  if (!flip && escaped.find(escape) == std::string_view::npos) return escaped;
  char* bytes = out.allocateBytes(escaped.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < escaped.size(); ++i) {
    const bool isEscape = (escaped[i] ^ flip) == escape && i + 1 < escaped.size();
    bytes[size++] = static_cast<char>(isEscape ? (escaped[++i] ^ flip) - 1 : escaped[i] ^ flip);
  }
  return {bytes, size};
}

template <typename T>
void appendValue(std::string& key, const KeyPart& part, const T& value) {
  if (part.isNullable) key.push_back(valueMarker);
  const std::size_t start = key.size();
  if constexpr (std::same_as<T, std::int64_t>) {
    appendInteger(key, value, part.type.integerWidth());
  } else if constexpr (std::same_as<T, double>) {
    part.type.id == TypeId::Float ? appendFloating<float, std::uint32_t>(key, value)
                                  : appendFloating<double, std::uint64_t>(key, value);
  } else if constexpr (std::same_as<T, Decimal>) {
    appendDecimal(key, value);
  } else if constexpr (std::same_as<T, Timestamp>) {
    appendInteger(key, value.seconds, sizeof value.seconds);
    appendBigEndian(key, value.nanos, sizeof value.nanos);
  } else {
    appendEscaped(key, value);
    key.push_back('\0');
  }
  if (part.isDescending) invertFrom(key, start);
}

template <typename T>
T takeValue(std::string_view& key, const KeyPart& part, VectorBuffer& out) {
  const char flip = flipOf(part);
  if constexpr (std::same_as<T, std::int64_t>) {
    return takeInteger(key, part.type.integerWidth(), flip);
  } else if constexpr (std::same_as<T, double>) {
    return part.type.id == TypeId::Float ? takeFloating<float, std::uint32_t>(key, flip)
                                         : takeFloating<double, std::uint64_t>(key, flip);
  } else if constexpr (std::same_as<T, Decimal>) {
    return takeDecimal(key, part.type, flip);
  } else if constexpr (std::same_as<T, Timestamp>) {
    const std::int64_t seconds = takeInteger(key, sizeof(std::int64_t), flip);
    return {seconds, static_cast<std::int32_t>(takeFixed(key, sizeof(std::int32_t), flip))};
  } else {
    return takeUnescaped(key, flip, out);
  }
}

bool takeIsNull(std::string_view& key, const KeyPart& part) {
  return part.isNullable && (key.empty() || takeBytes(key, 1).front() == nullMarker);
}

void skipValue(std::string_view& key, const KeyPart& part) {
  switch (part.type.physical()) {
    case Physical::Int64: takeBytes(key, part.type.integerWidth()); break;
    case Physical::Double: takeBytes(key, part.type.id == TypeId::Float ? 4 : 8); break;
    case Physical::Timestamp: takeBytes(key, sizeof(std::int64_t) + sizeof(std::int32_t)); break;
    case Physical::Decimal: takeDecimal(key, TypeId::Decimal, flipOf(part)); break;
    case Physical::Bytes: takeEscaped(key, flipOf(part)); break;
  }
}

}  // namespace

void appendKeyPart(std::string& key, const KeyPart& part, const Vector& values, std::size_t row) {
  if (values.isNull(row)) return key.push_back(nullMarker);
  withPhysical(values.physical, [&]<typename T>() { appendValue(key, part, values.at<T>(row)); });
}

void appendKeyPart(std::string& key, const KeyPart& part, const Value& value) {
  if (value.isNull()) return key.push_back(nullMarker);
  withPhysical(part.type.physical(), [&]<typename T>() { appendValue(key, part, value.as<T>()); });
}

void appendKeyPrefix(std::string& key, const KeyPart& part, std::string_view prefix) {
  appendValue(key, part, prefix);
  key.pop_back();
}

void appendAscending(std::string& key, const KeyPart& part, std::string_view encoded) {
  const std::size_t valueStart = key.size() + 1;
  if (!part.isNullable) key.push_back(valueMarker);
  key.append(encoded);
  if (part.isDescending) invertFrom(key, valueStart);
}

std::string_view takeKeyPart(std::string_view& key, const KeyPart& part) {
  const std::string_view start = key;
  if (takeIsNull(key, part)) return {&nullMarker, 1};
  skipValue(key, part);
  return start.substr(0, start.size() - key.size());
}

Value readKeyPart(std::string_view& key, const KeyPart& part) {
  VectorBuffer out(part.type.physical());
  readKeyParts({&key, 1}, part, out);
  return out.view().valueAt(0);
}

void readKeyParts(std::span<std::string_view> keys, const KeyPart& part, VectorBuffer& out) {
  out.reset(keys.size());
  withPhysical(out.physical(), [&]<typename T>() {
    T* values = out.data<T>();
    for (std::size_t row = 0; row < keys.size(); ++row) {
      if (takeIsNull(keys[row], part)) {
        out.setNull(row);
      } else {
        values[row] = takeValue<T>(keys[row], part, out);
      }
    }
  });
}

}  // namespace bennu
