// Converts the values that Parquet stores to the engine's in-memory representation.
#pragma once

#include <arrow/util/float16.h>
#include <parquet/exception.h>
#include <parquet/types.h>

#include <arrow/util/decimal.h>
#include <array>
#include <bit>
#include <deque>
#include <format>
#include <string>

#include "extensions/arrow/parquet_types.h"

namespace bennu::files {

// Owns the bytes of text and binary values.
class ByteHeap {
 public:
  void clear() {
    blocks_.resize(std::min<std::size_t>(blocks_.size(), 1));
    if (!blocks_.empty()) blocks_.front().clear();
  }

  std::string_view copy(std::string_view bytes) {
    constexpr std::size_t blockBytes = std::size_t{64} << 10;
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() < bytes.size())
      blocks_.emplace_back().reserve(std::max(bytes.size(), blockBytes));
    std::string& block = blocks_.back();
    block.append(bytes);
    return std::string_view(block).substr(block.size() - bytes.size());
  }

 private:
  std::deque<std::string> blocks_;
};

inline std::string formatUuid(std::string_view bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i >= 4 && i <= 10 && i % 2 == 0) text += '-';
    text += std::format("{:02x}", static_cast<unsigned char>(bytes[i]));
  }
  return text;
}

// Converts one value. `Stored` is the C++ type in which Parquet returns the value, and `Held` is
// the engine's physical type for the leaf column.
template <typename Stored, typename Held>
class Conversion {
 public:
  Conversion(const Leaf& leaf, int fixedLength)
      : meaning_(leaf.meaning), scale_(leaf.scale), fixedLength_(fixedLength) {}

  // A text or binary result points to the bytes of `value`, unless the conversion has to produce
  // new bytes, which it stores in `heap`.
  Held operator()(const Stored& value, ByteHeap& heap) const {
    if constexpr (std::same_as<Stored, parquet::ByteArray>) {
      return fromBytes({reinterpret_cast<const char*>(value.ptr), value.len}, heap);
    } else if constexpr (std::same_as<Stored, parquet::FixedLenByteArray>) {
      return fromBytes(
          {reinterpret_cast<const char*>(value.ptr), static_cast<std::size_t>(fixedLength_)}, heap);
    } else if constexpr (std::same_as<Stored, parquet::Int96>) {
      return fromJulian(value);
    } else if constexpr (std::same_as<Held, Decimal>) {
      if (meaning_ == Meaning::Unsigned)
        return Decimal(Decimal::Unscaled{static_cast<std::uint64_t>(value)});
      return Decimal(Decimal::Unscaled{value}, scale_);
    } else if constexpr (std::same_as<Held, Timestamp>) {
      return meaning_ == Meaning::Micros ? fromTicks<1'000'000>(value)
                                         : fromTicks<nanosPerSecond>(value);
    } else if constexpr (std::same_as<Stored, std::int32_t>) {
      if (meaning_ == Meaning::Unsigned) return static_cast<std::uint32_t>(value);
      return meaning_ == Meaning::Days ? value * secondsPerDay * 1000 : value;
    } else {
      return value;
    }
  }

 private:
  using Meaning = Leaf::Meaning;

  static constexpr std::int64_t secondsPerDay = 86'400;
  static constexpr std::int64_t nanosPerSecond = 1'000'000'000;

  template <std::int64_t PerSecond>
  static Timestamp fromTicks(std::int64_t ticks) {
    const std::int64_t rest = ticks % PerSecond;
    return {ticks / PerSecond - (rest < 0 ? 1 : 0),
            static_cast<std::int32_t>((rest < 0 ? rest + PerSecond : rest) *
                                      (nanosPerSecond / PerSecond))};
  }

  // Spark computes the Julian day from a count of microseconds, which overflows for the latest
  // years that it can hold. The same arithmetic undoes that, and is exact for every other year.
  static Timestamp fromJulian(const parquet::Int96& value) {
    constexpr std::int64_t nanosPerMicro = 1000;
    const Timestamp time = fromTicks<nanosPerSecond>(
        static_cast<std::int64_t>(std::uint64_t{value.value[1]} << 32 | value.value[0]));
    const std::int64_t days =
        static_cast<std::int32_t>(value.value[2]) - parquet::kJulianToUnixEpochDays;
    const std::uint64_t micros =
        static_cast<std::uint64_t>(days * secondsPerDay + time.seconds) * 1'000'000 +
        time.nanos / nanosPerMicro;
    Timestamp instant = fromTicks<1'000'000>(static_cast<std::int64_t>(micros));
    instant.nanos += static_cast<std::int32_t>(time.nanos % nanosPerMicro);
    return instant;
  }

  // Drops trailing zeros from a decimal whose type has over 38 digits, so that most values fit.
  [[nodiscard]] Decimal fromWideBytes(std::string_view bytes) const {
    constexpr int maxDigits = 38;
    arrow::Result<arrow::Decimal256> read =
        arrow::Decimal256::FromBigEndian(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                         static_cast<std::int32_t>(bytes.size()));
    if (!read.ok()) throw parquet::ParquetException("a decimal has over 38 digits");
    arrow::Decimal256 number = *read;
    int scale = scale_;
    for (; scale > 0 && number.Divide(10)->second == 0; --scale) number /= 10;
    if (scale > maxDigits || !number.FitsInPrecision(maxDigits))
      throw parquet::ParquetException("a decimal has over 38 digits");
    const auto words = number.little_endian_array();
    return Decimal(std::bit_cast<Decimal::Unscaled>(std::array{words[0], words[1]}), scale);
  }

  Held fromBytes(std::string_view bytes, [[maybe_unused]] ByteHeap& heap) const {
    if constexpr (std::same_as<Held, Decimal>) {
      if (meaning_ == Meaning::WideDecimal) return fromWideBytes(bytes);
      __extension__ using Bits = unsigned __int128;
      Bits bits = !bytes.empty() && static_cast<signed char>(bytes.front()) < 0 ? ~Bits{0} : 0;
      for (const char byte : bytes) bits = bits << 8 | static_cast<unsigned char>(byte);
      constexpr Decimal::Unscaled tenToThe19 = 10'000'000'000'000'000'000U;
      const auto unscaled = static_cast<Decimal::Unscaled>(bits);
      if (unscaled >= tenToThe19 * tenToThe19 || unscaled <= -tenToThe19 * tenToThe19)
        throw parquet::ParquetException("a decimal has over 38 digits");
      return Decimal(unscaled, scale_);
    } else if constexpr (std::same_as<Held, double>) {
      return arrow::util::Float16::FromLittleEndian(
                 reinterpret_cast<const std::uint8_t*>(bytes.data()))
          .ToDouble();
    } else {
      return meaning_ == Meaning::Uuid ? heap.copy(formatUuid(bytes)) : bytes;
    }
  }

  Meaning meaning_;
  int scale_;
  int fixedLength_;
};

// Calls visit.operator()<DType, Held>(), where DType is Parquet's tag for the column's type and
// Held is the engine's physical type for it.
template <typename Visitor>
decltype(auto) withTypesOf(const parquet::ColumnDescriptor& column, const Leaf& leaf,
                           const Visitor& visit) {
  const Physical held = leaf.type.physical();
  switch (column.physical_type()) {
    case parquet::Type::BOOLEAN:
      return visit.template operator()<parquet::BooleanType, std::int64_t>();
    case parquet::Type::INT96: return visit.template operator()<parquet::Int96Type, Timestamp>();
    case parquet::Type::FLOAT: return visit.template operator()<parquet::FloatType, double>();
    case parquet::Type::DOUBLE: return visit.template operator()<parquet::DoubleType, double>();
    case parquet::Type::INT32:
      if (held == Physical::Decimal)
        return visit.template operator()<parquet::Int32Type, Decimal>();
      return visit.template operator()<parquet::Int32Type, std::int64_t>();
    case parquet::Type::INT64:
      if (held == Physical::Decimal)
        return visit.template operator()<parquet::Int64Type, Decimal>();
      if (held == Physical::Timestamp)
        return visit.template operator()<parquet::Int64Type, Timestamp>();
      return visit.template operator()<parquet::Int64Type, std::int64_t>();
    case parquet::Type::BYTE_ARRAY:
      if (held == Physical::Decimal)
        return visit.template operator()<parquet::ByteArrayType, Decimal>();
      return visit.template operator()<parquet::ByteArrayType, std::string_view>();
    default:
      if (held == Physical::Decimal) return visit.template operator()<parquet::FLBAType, Decimal>();
      if (held == Physical::Double) return visit.template operator()<parquet::FLBAType, double>();
      return visit.template operator()<parquet::FLBAType, std::string_view>();
  }
}

}  // namespace bennu::files
