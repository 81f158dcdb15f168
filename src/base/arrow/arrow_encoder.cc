#include "base/arrow/arrow_encoder.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/common/error.h"
#include "base/schema/names.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"
#include "base/types/value_text.h"
#include "base/types/vector_buffer.h"

namespace bennu {
namespace {

constexpr int usualScale = 18;

// The layout of Arrow's interval of months, days and nanoseconds.
struct MonthDayNano {
  std::int32_t months;
  std::int32_t days;
  std::int64_t nanos;
};

// Sets `count` bits from bit `first` on, in a buffer that has the bits before them.
template <typename IsSet>
void appendBits(ArrowBuffer& bits, std::size_t first, std::size_t count, const IsSet& isSet) {
  const std::size_t added = (first + count + 7) / 8 - bits.size();
  std::fill_n(bits.extend<char>(added), added, 0);
  auto* bytes = reinterpret_cast<std::uint8_t*>(bits.data());
  for (std::size_t i = 0; i < count; ++i)
    bytes[(first + i) / 8] |= static_cast<std::uint8_t>(isSet(i) << ((first + i) % 8));
}

}  // namespace

class ArrowEncoder::ColumnEncoder {
 public:
  explicit ColumnEncoder(Field field) : field_(std::move(field)), scale_(field_.type.scale) {
    const DataType& type = field_.type;
    if (type.isArray())
      elements_ = std::make_unique<ColumnEncoder>(Field{field_.name, type.elementType()});
    const bool hasFreeScale = type.id == TypeId::Decimal && type.scale == DataType::freeScale;
    if (hasFreeScale) scale_ = usualScale;
    if (hasFreeScale || type.physical() == Physical::Timestamp) unsettled_.emplace(type.physical());
  }

  [[nodiscard]] std::size_t bytes() const {
    return values_.size() + text_.size() + (elements_ ? elements_->bytes() : 0) +
           (unsettled_ ? unsettled_->bytesUsed() : 0);
  }

  void add(const Vector& values, std::size_t count) {
    if (unsettled_) return unsettled_->append(values, count);
    if (rows_ == 0) {
      values_.reserve(lastSizes_.first);
      text_.reserve(lastSizes_.second + lastSizes_.second / 16);
      if (hasOffsets() && values_.size() == 0) *values_.extend<std::int32_t>(1) = 0;
    }
    addValidity(values, count);
    addValues(values, count);
    rows_ += count;
  }

  OwnedArray take() {
    if (unsettled_) settle();
    add({}, 0);
    lastSizes_ = {values_.size(), text_.size()};
    const std::size_t rows = std::exchange(rows_, 0);
    const std::size_t nulls = std::exchange(nulls_, 0);
    if (field_.type.isNull()) return makeArrowArray(rows, rows, {});
    std::vector<ArrowBuffer> buffers;
    std::vector<OwnedArray> children;
    buffers.push_back(std::exchange(validity_, {}));
    buffers.push_back(std::exchange(values_, {}));
    if (elements_) children.push_back(elements_->take());
    if (hasOffsets() && !elements_) buffers.push_back(std::exchange(text_, {}));
    elementCount_ = 0;
    return makeArrowArray(rows, nulls, std::move(buffers), std::move(children));
  }

  [[nodiscard]] SchemaNode schema() const {
    SchemaNode node{.format = format(),
                    .name = field_.name,
                    .isNullable = field_.isNullable || field_.type.isNull()};
    if (field_.type.id == TypeId::Uuid) node.extension = "arrow.uuid";
    if (field_.type.isJson()) node.extension = "arrow.json";
    if (elements_) node.children.emplace_back(elements_->schema()).name = "item";
    return node;
  }

 private:
  [[nodiscard]] bool hasOffsets() const {
    const DataType& type = field_.type;
    return type.isText() || type.isBinary() || type.isJson() || type.isArray();
  }

  [[nodiscard]] int precision() const {
    return field_.type.length > 0 && field_.type.scale != DataType::freeScale ? field_.type.length
                                                                              : decimal::maxDigits;
  }

  [[nodiscard]] std::string format() const {
    switch (field_.type.id) {
      case TypeId::Null: return "n";
      case TypeId::Boolean: return "b";
      case TypeId::TinyInt: return "c";
      case TypeId::SmallInt: return "s";
      case TypeId::Integer: return "i";
      case TypeId::BigInt: return "l";
      case TypeId::Decimal: return fmt::format("d:{},{}", precision(), scale_);
      case TypeId::Float: return "f";
      case TypeId::Double: return "g";
      case TypeId::Time:
      case TypeId::Date: return "tsm:UTC";
      case TypeId::Timestamp: return hasNanos_ ? "tsn:UTC" : "tsu:UTC";
      case TypeId::LocalTimestamp: return hasNanos_ ? "tsn:" : "tsu:";
      case TypeId::LocalDate: return "tdD";
      case TypeId::LocalTime: return "ttu";
      case TypeId::Interval: return "tin";
      case TypeId::Uuid: return "w:16";
      case TypeId::Array: return "+l";
      default: return field_.type.isBinary() ? "z" : "u";
    }
  }

  // Chooses the scale or the unit that the rows so far need, and encodes them.
  void settle() {
    const VectorBuffer held = *std::exchange(unsettled_, std::nullopt);
    int wholeDigits = 0;
    for (std::size_t row = 0; row < held.size(); ++row) {
      if (held.isNull(row)) continue;
      if (held.physical() == Physical::Timestamp) {
        hasNanos_ |= held.data<Timestamp>()[row].nanos % calendar::nanosPerMicro != 0;
        continue;
      }
      const Decimal number = decimal::withoutTrailingZeros(held.data<Decimal>()[row]);
      scale_ = std::max(scale_, number.scale());
      wholeDigits = std::max(wholeDigits, decimal::digitCount(number.unscaled()) - number.scale());
    }
    scale_ = std::min(scale_, decimal::maxDigits - wholeDigits);
    for (std::size_t row = 0; row < held.size(); row += batchRows)
      add(held.view(row), std::min(batchRows, held.size() - row));
  }

  // The bits are written only from the first NULL on.
  void addValidity(const Vector& values, std::size_t count) {
    std::size_t nulls = 0;
    for (std::size_t row = 0; values.nulls && row < count; ++row) nulls += values.isNull(row);
    if (nulls_ + nulls == 0 || field_.type.isNull()) return;
    if (nulls_ == 0) appendBits(validity_, 0, rows_, [](std::size_t) { return true; });
    appendBits(validity_, rows_, count, [&](std::size_t row) { return !values.isNull(row); });
    nulls_ += nulls;
  }

  void addValues(const Vector& values, std::size_t count) {
    switch (field_.type.id) {
      case TypeId::Null: return;
      case TypeId::Boolean:
        return appendBits(values_, rows_, count,
                          [&](std::size_t row) { return values.at<std::int64_t>(row) != 0; });
      case TypeId::TinyInt: return addNumbers<std::int64_t, std::int8_t>(values, count);
      case TypeId::SmallInt: return addNumbers<std::int64_t, std::int16_t>(values, count);
      case TypeId::Integer: return addNumbers<std::int64_t, std::int32_t>(values, count);
      case TypeId::BigInt:
      case TypeId::Time:
      case TypeId::Date: return addNumbers<std::int64_t, std::int64_t>(values, count);
      case TypeId::LocalTime:
        return addConverted<std::int64_t>(values, count, [&](std::int64_t micros) {
          if (micros == calendar::microsPerDay) failUnfit(Value(micros), "time64", "VARCHAR");
          return micros;
        });
      case TypeId::Float: return addNumbers<double, float>(values, count);
      case TypeId::Double: return addNumbers<double, double>(values, count);
      case TypeId::Decimal:
        return addConverted<Decimal>(values, count,
                                     [&](const Decimal& value) { return digitsOf(value); });
      case TypeId::Timestamp:
      case TypeId::LocalTimestamp:
        return addConverted<Timestamp>(values, count,
                                       [&](const Timestamp& value) { return ticksOf(value); });
      case TypeId::LocalDate:
        return addConverted<std::int64_t>(values, count,
                                          [&](std::int64_t millis) { return daysOf(millis); });
      case TypeId::Interval:
        return addConverted<std::string_view>(
            values, count, [&](std::string_view value) { return partsOf(value); });
      case TypeId::Uuid:
        return addConverted<std::string_view>(values, count, [](std::string_view value) {
          std::array<char, 16> bytes{};
          value.copy(bytes.data(), bytes.size());
          return bytes;
        });
      case TypeId::Array: return addLists(values, count);
      default: return addStrings(values, count);
    }
  }

  template <typename From, typename To>
  void addNumbers(const Vector& values, std::size_t count) {
    To* out = values_.extend<To>(count);
    const From* in = values.data<From>();
    if (!values.isFlat()) {
      for (std::size_t row = 0; row < count; ++row)
        out[row] = static_cast<To>(in[values.indexes[row]]);
    } else if constexpr (std::same_as<From, To>) {
      std::copy_n(in, count, out);
    } else {
#pragma omp simd
      for (std::size_t row = 0; row < count; ++row) out[row] = static_cast<To>(in[row]);
    }
  }

  template <typename From, typename Convert>
  void addConverted(const Vector& values, std::size_t count, const Convert& convert) {
    using To = std::invoke_result_t<Convert, From>;
    To* out = values_.extend<To>(count);
    for (std::size_t row = 0; row < count; ++row)
      out[row] = values.isNull(row) ? To() : convert(values.at<From>(row));
  }

  void addStrings(const Vector& values, std::size_t count) {
    const auto textAt = [&](std::size_t row) {
      return values.isNull(row) ? std::string_view() : values.at<std::string_view>(row);
    };
    auto* ends = values_.extend<std::int32_t>(count);
    std::size_t end = text_.size();
    for (std::size_t row = 0; row < count; ++row)
      ends[row] = static_cast<std::int32_t>(end += textAt(row).size());
    requireOffset(end);
    char* out = text_.extend<char>(end - text_.size());
    for (std::size_t row = 0; row < count; ++row) out = std::ranges::copy(textAt(row), out).out;
  }

  void addLists(const Vector& values, std::size_t count) {
    auto* ends = values_.extend<std::int32_t>(count);
    for (std::size_t row = 0; row < count; ++row) {
      if (!values.isNull(row)) {
        const VectorBuffer list = arrays::decode(values.at<std::string_view>(row), field_.type);
        for (std::size_t i = 0; i < list.size(); i += batchRows)
          elements_->add(list.view(i), std::min(batchRows, list.size() - i));
        requireOffset(elementCount_ += list.size());
      }
      ends[row] = static_cast<std::int32_t>(elementCount_);
    }
  }

  void requireOffset(std::size_t offset) const {
    if (offset > INT32_MAX)
      fail(ErrorCode::LimitExceeded, "The values of {} are too large for a batch of Arrow.",
           quoteIfNeeded(field_.name));
  }

  [[nodiscard]] Int128 digitsOf(const Decimal& value) const {
    if (value.scale() == scale_ && decimal::hasAtMostDigits(value.unscaled(), precision()))
      return value.unscaled();
    const std::optional<Decimal> fitted = decimal::fit(value, precision(), scale_);
    if (!fitted || *fitted != value)
      failUnfit(Value(value), fmt::format("decimal128({}, {})", precision(), scale_),
                "DOUBLE, to VARCHAR or to a DECIMAL with a scale");
    return fitted->unscaled();
  }

  [[nodiscard]] std::int64_t ticksOf(const Timestamp& time) const {
    const Int128 ticks = hasNanos_ ? calendar::toNanos(time) : calendar::toMicros(time);
    if (ticks != static_cast<std::int64_t>(ticks) ||
        (!hasNanos_ && time.nanos % calendar::nanosPerMicro != 0))
      failUnfit(Value(time), hasNanos_ ? "timestamp[ns]" : "timestamp[us]", "VARCHAR");
    return static_cast<std::int64_t>(ticks);
  }

  [[nodiscard]] std::int32_t daysOf(std::int64_t millis) const {
    const std::int64_t days = calendar::floorDivide(millis, calendar::millisPerDay);
    if (!std::in_range<std::int32_t>(days)) failUnfit(Value(millis), "date32", "VARCHAR");
    return static_cast<std::int32_t>(days);
  }

  [[nodiscard]] MonthDayNano partsOf(std::string_view bytes) const {
    const Interval interval = intervals::decode(bytes);
    MonthDayNano parts{interval.months, interval.days};
    if (__builtin_mul_overflow(interval.microseconds, calendar::nanosPerMicro, &parts.nanos))
      failUnfit(Value(bytes), "interval", "VARCHAR");
    return parts;
  }

  [[noreturn]] void failUnfit(const Value& value, std::string_view arrowType,
                              std::string_view remedy) const {
    fail(ErrorCode::ValueTooLarge,
         "{} in the column {} does not fit Arrow's {}. Cast the column to {}.",
         describeValue(value, field_.type), quoteIfNeeded(field_.name), arrowType, remedy);
  }

  Field field_;
  int scale_;
  bool hasNanos_ = false;
  std::optional<VectorBuffer> unsettled_;  // The rows that will settle the scale or the unit.
  std::size_t rows_ = 0;
  std::size_t nulls_ = 0;
  ArrowBuffer validity_;
  ArrowBuffer values_;  // These are offsets if the values vary in size.
  ArrowBuffer text_;
  // The sizes of the last two in the previous batch.
  std::pair<std::size_t, std::size_t> lastSizes_;
  std::unique_ptr<ColumnEncoder> elements_;
  std::size_t elementCount_ = 0;
};

ArrowEncoder::ArrowEncoder(const std::vector<Field>& fields)
    : columns_(fields.begin(), fields.end()) {}
ArrowEncoder::ArrowEncoder(ArrowEncoder&& other) noexcept = default;
ArrowEncoder::~ArrowEncoder() = default;

void ArrowEncoder::add(const Batch& batch) {
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].add(batch.columns[i], batch.size);
  rows_ += batch.size;
}

bool ArrowEncoder::isFull() const {
  constexpr std::size_t maxRows = 60 * batchRows;
  constexpr std::size_t maxBytes = std::size_t{32} << 20;
  std::size_t bytes = 0;
  for (const ColumnEncoder& column : columns_) bytes += column.bytes();
  return rows_ >= maxRows || bytes >= maxBytes;
}

OwnedArray ArrowEncoder::take() {
  std::vector<OwnedArray> children;
  for (ColumnEncoder& column : columns_) children.push_back(column.take());
  return makeArrowArray(std::exchange(rows_, 0), 0, std::vector<ArrowBuffer>(1),
                        std::move(children));
}

OwnedSchema ArrowEncoder::schema() const {
  SchemaNode root{.format = "+s", .isNullable = false};
  for (const ColumnEncoder& column : columns_) root.children.push_back(column.schema());
  return makeArrowSchema(root);
}

}  // namespace bennu
