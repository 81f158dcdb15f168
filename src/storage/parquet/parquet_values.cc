#include "storage/parquet/parquet_values.h"

#include <utility>

#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/cast.h"
#include "base/types/decimal_math.h"
#include "base/types/value_text.h"
#include "storage/codec/row_value.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {
namespace {

constexpr int bareDecimalScale = 18;
constexpr std::int32_t nanosPerMicro = 1000;
constexpr std::int64_t maxSeconds = INT64_MAX / 1'000'000 - 1;

// A residual starts with one of these bytes. `detailMark` is followed by a varint, which holds a
// TIMESTAMP's nanoseconds within the microsecond or a DECIMAL's scale. `wholeMark` is followed by
// the whole value.
constexpr char detailMark = 0;
constexpr char wholeMark = 1;

// Returns whether the type is a DECIMAL with no declared scale, so that each value has its own.
bool isUnconstrainedDecimal(const DataType& type) {
  return type.id == TypeId::Decimal && type.scale == DataType::freeScale;
}

Decimal withScale(const Decimal& value, std::uint64_t scale) {
  if (scale > decimal::maxScale) failTruncated();
  const int dropped = value.scale() - static_cast<int>(scale);
  if (dropped >= 0)
    return Decimal(value.unscaled() / decimal::powersOfTen[dropped], static_cast<int>(scale));
  return decimal::fit(value, decimal::maxDigits, static_cast<int>(scale)).value_or(value);
}

}  // namespace

DataType parquetTypeOf(const DataType& type) {
  if (type.isArray()) return DataType::arrayOf(parquetTypeOf(type.elementType()));
  if (isUnconstrainedDecimal(type)) return DataType::decimal(decimal::maxDigits, bareDecimalScale);
  // Parquet's own interval has no sign and no microseconds, so an INTERVAL is written as text.
  if (type.id == TypeId::Interval) return TypeId::Varchar;
  return type.isNull() ? TypeId::Integer : type;
}

bool mayHaveResidual(const DataType& type) {
  return type.scalarType().physical() == Physical::Timestamp ||
         isUnconstrainedDecimal(type.scalarType());
}

bool fitsInMicroseconds(const Timestamp& instant) {
  return instant.seconds >= -maxSeconds && instant.seconds <= maxSeconds;
}

void addResiduals(VectorBuffer& values, const DataType& type, const Vector& residuals) {
  const Column whole{.type = type};
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (residuals.isNull(row)) continue;
    auto residual = residuals.at<std::string_view>(row);
    if (takeLittleEndian<char>(residual) == wholeMark) {
      values.setValue(row, readField(residual, whole));
      if (values.isNull(row)) values.nullFlags()[row] = 0;
    } else if (type.physical() == Physical::Timestamp) {
      values.data<Timestamp>()[row].nanos += static_cast<std::int32_t>(takeVarint(residual));
    } else {
      values.set(row, withScale(values.data<Decimal>()[row], takeVarint(residual)));
    }
  }
}

ColumnBuffer::ColumnBuffer(const DataType& type, const DataType& typeInFile, std::string name,
                           bool keepsResiduals)
    : type_(type),
      stored_(typeInFile.scalarType()),
      name_(std::move(name)),
      keepsResiduals_(keepsResiduals),
      values_(stored_.physical()) {}

void ColumnBuffer::append(const Vector& values, std::size_t count) {
  if (stored_.isText() && !type_.scalarType().isText()) return appendAsText(values, count);
  if (type_.isArray()) {
    for (std::size_t row = 0; row < count; ++row) appendArray(values, row);
    return;
  }
  const std::size_t first = values_.size();
  values_.append(values, count);
  if (stored_.physical() != Physical::Timestamp && stored_.id != TypeId::Decimal) return;
  for (std::size_t row = 0; row < count; ++row) {
    std::uint64_t detail = 0;
    const Fit outcome = fit(first + row, detail);
    addResidual(outcome, detail, values, row);
  }
}

void ColumnBuffer::appendAsText(const Vector& values, std::size_t count) {
  VectorBuffer texts(Physical::Bytes);
  applyCast({type_, typeInFile()}, values, count, texts);
  if (!type_.isArray()) values_.append(texts.view(), count);
  for (std::size_t row = 0; row < count; ++row) {
    if (type_.isArray()) appendElements(texts.view(), row, typeInFile());
    addResidual(values.isNull(row) || !mayHaveResidual(type_) ? Fit::Exact : Fit::NeedsWhole, 0,
                values, row);
  }
}

void ColumnBuffer::appendElements(const Vector& arrays, std::size_t row, const DataType& type) {
  if (!arrays.isNull(row)) {
    const VectorBuffer elements = arrays::decode(arrays.at<std::string_view>(row), type);
    for (std::size_t i = 0; i < elements.size(); i += batchRows)
      values_.append(elements.view(i), std::min(batchRows, elements.size() - i));
  }
  listEnds_.push_back(static_cast<std::uint32_t>(values_.size()));
  listNulls_.push_back(arrays.isNull(row));
}

void ColumnBuffer::appendArray(const Vector& arrays, std::size_t row) {
  const std::size_t first = values_.size();
  appendElements(arrays, row, type_);
  Fit worst = Fit::Exact;
  for (std::size_t i = first; i < values_.size(); ++i) {
    std::uint64_t detail = 0;
    const Fit outcome = fit(i, detail);
    // An array element has no scale of its own to preserve.
    if (outcome != Fit::LacksDetail || stored_.id != TypeId::Decimal)
      worst = std::max(worst, outcome);
  }
  addResidual(worst == Fit::LacksDetail ? Fit::NeedsWhole : worst, 0, arrays, row);
}

// Replaces a value with the form that it has in the file, if it fits.
// If the result is LacksDetail, `detail` holds the nanoseconds or the scale that was lost.
ColumnBuffer::Fit ColumnBuffer::fit(std::size_t row, std::uint64_t& detail) {
  if (values_.isNull(row)) return Fit::Exact;
  if (stored_.physical() == Physical::Timestamp) {
    Timestamp& instant = values_.data<Timestamp>()[row];
    if (!fitsInMicroseconds(instant)) return Fit::DoesNotFit;
    detail = instant.nanos % nanosPerMicro;
    instant.nanos -= instant.nanos % nanosPerMicro;
    return detail == 0 ? Fit::Exact : Fit::LacksDetail;
  }
  if (stored_.id != TypeId::Decimal) return Fit::Exact;
  const Decimal number = values_.data<Decimal>()[row];
  const bool isBare = isUnconstrainedDecimal(type_.scalarType());
  if (!isBare && number.scale() == stored_.scale &&
      decimal::hasAtMostDigits(number.unscaled(), stored_.length))
    return Fit::Exact;
  const std::optional<Decimal> fitted = decimal::fit(number, stored_.length, stored_.scale);
  if (!fitted || (number.scale() > stored_.scale && *fitted != number)) return Fit::DoesNotFit;
  values_.set(row, *fitted);
  detail = number.scale();
  return isBare && keepsResiduals_ ? Fit::LacksDetail : Fit::Exact;
}

void ColumnBuffer::addResidual(Fit fit, std::uint64_t detail, const Vector& values,
                               std::size_t row) {
  if (fit == Fit::DoesNotFit || (fit != Fit::Exact && !keepsResiduals_)) {
    fail(ErrorCode::ValueTooLarge, "The value {} of {} does not fit Parquet, where it is {}.",
         describeValue(values.valueAt(row), type_), name_,
         stored_.id == TypeId::Decimal ? stored_.toSql() : "a count of microseconds");
  }
  if (!keepsResiduals_ || !mayHaveResidual(type_)) return;
  const std::size_t position = residuals_.size();
  residuals_.resize(position + 1);
  if (fit == Fit::Exact) return residuals_.setNull(position);
  residual_.assign(1, fit == Fit::NeedsWhole ? wholeMark : detailMark);
  fit == Fit::NeedsWhole ? appendField(residual_, ColumnId(), values, row)
                         : appendVarint(residual_, detail);
  residuals_.set(position, std::string_view(residual_));
}

void ColumnBuffer::clear() {
  values_.reset();
  residuals_.reset();
  listEnds_.clear();
  listNulls_.clear();
}

files::Block ColumnBuffer::values() const {
  if (!type_.isArray()) return {valuesOf(values_)};
  return {
      .values = valuesOf(values_), .listEnds = listEnds_.data(), .listNulls = listNulls_.data()};
}

files::Block ColumnBuffer::residuals() const { return {valuesOf(residuals_)}; }

files::Values valuesOf(const VectorBuffer& buffer) {
  const Vector view = buffer.view();
  return {view.values, view.nulls, buffer.size()};
}

std::size_t maxGroupBytes(const MemoryBudget& budget) {
  return std::clamp(budget.limit() / 64, std::size_t{64} << 10, std::size_t{32} << 20);
}

// The factor of three allows for the buffers' spare capacity, and for the column that the library
// is encoding.
void reserveForGroup(MemoryReservation& memory, std::size_t bytes) {
  memory.resize(3 * bytes, "writing a Parquet file");
}

std::string freeFieldName(std::span<const files::Field> earlier, const std::string& column) {
  std::string name = nameInFiles(column);
  while (std::ranges::any_of(
      earlier, [&](const files::Field& each) { return text::equalsIgnoringCase(each.name, name); }))
    name += '_';
  return name;
}

void requireFitForParquet(const Column& column, const Vector& values, std::size_t count) {
  if (mayHaveResidual(column.type))
    ColumnBuffer(column.type, parquetTypeOf(column.type), quoteIfNeeded(column.name),
                 /*keepsResiduals=*/false)
        .append(values, count);
}

}  // namespace bennu
