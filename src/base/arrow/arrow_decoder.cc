#include "base/arrow/arrow_decoder.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ranges>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/types/array_value.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"
#include "base/types/json_text.h"
#include "base/types/postgres_json.h"

namespace bennu {
namespace {

using Kind = ArrowFormat::Kind;

double fromHalfFloat(std::uint16_t bits) {
  constexpr int fractionBits = 10;
  constexpr int largestExponent = 31;
  constexpr int bias = 15 + fractionBits;
  const int exponent = bits >> fractionBits & largestExponent;
  const int fraction = bits & ((1 << fractionBits) - 1);
  double size = exponent == 0 ? std::ldexp(fraction, 1 - bias)
                              : std::ldexp(fraction + (1 << fractionBits), exponent - bias);
  if (exponent == largestExponent) size = fraction == 0 ? HUGE_VAL : std::nan("");
  return bits >> 15 ? -size : size;
}

template <std::int64_t NanosPerTick>
Timestamp fromTicks(std::int64_t ticks) {
  constexpr std::int64_t perSecond = calendar::nanosPerSecond / NanosPerTick;
  const std::int64_t rest = ticks % perSecond;
  return {calendar::floorDivide(ticks, perSecond),
          static_cast<std::int32_t>((rest < 0 ? rest + perSecond : rest) * NanosPerTick)};
}

Int128 exactMicros(Int128 nanos) {
  if (nanos % calendar::nanosPerMicro != 0)
    fail(ErrorCode::IllegalData,
         "A time of day or an INTERVAL cannot hold a fraction of a microsecond.");
  return nanos / calendar::nanosPerMicro;
}

}  // namespace

ArrowDecoder::ArrowDecoder(const ArrowSchema& field, int depth)
    : format_(formatOf(field)),
      name_(field.name ? field.name : ""),
      isDictionary_(field.dictionary != nullptr) {
  if (depth > limits::queryNesting)
    fail(ErrorCode::LimitExceeded, "Its type is nested more than {} deep.", limits::queryNesting);
  if (!text::isValidUtf8(name_)) fail(ErrorCode::IllegalData, "A name is not UTF-8.");
  if (isDictionary_) children_.emplace_back(*field.dictionary, depth + 1);
  for (const ArrowSchema* child : std::span(field.children, field.n_children))
    children_.emplace_back(*child, depth + 1);
  if (isDictionary_ || format_.kind == Kind::RunEnds) {
    format_.type = children_.at(isDictionary_ ? 0 : 1).type();
  } else if (format_.kind >= Kind::List && format_.kind <= Kind::ListView) {
    const DataType element = children_.at(0).type();
    format_.type = element.canBeElement() ? DataType::arrayOf(element) : TypeId::Json;
  }
  out_ = VectorBuffer(type().physical());
}

void ArrowDecoder::open(const ArrowArray& array) {
  if (isDictionary_ ? !array.dictionary : array.n_children != std::ssize(children_))
    fail(ErrorCode::IllegalData, "An array does not match its schema.");
  array_ = &array;
  entries_.reset();
  for (std::size_t i = 0; i < children_.size(); ++i)
    children_[i].open(isDictionary_ ? *array.dictionary : *array.children[i]);
}

Vector ArrowDecoder::read(std::size_t first, std::size_t count) {
  if (std::cmp_greater(first + count, array_->length))
    fail(ErrorCode::IllegalData, "An array is shorter than its batch.");
  const std::size_t start = first + array_->offset;
  out_.reset(count);
  if (count == 0) return out_.view();
  const bool mayHaveNulls =
      format_.kind == Kind::Null ||
      (format_.kind != Kind::RunEnds && array_->null_count != 0 && array_->buffers[0]);
  if (mayHaveNulls) {
    std::uint8_t* nulls = out_.nullFlags();
    for (std::size_t row = 0; row < count; ++row) nulls[row] = !isValid(start + row);
  }
  const bool isAsHeld = !isDictionary_ && format_.width == 8 &&
                        (format_.kind == Kind::Signed || format_.kind == Kind::Floating);
  if (!isAsHeld || mayHaveNulls || reinterpret_cast<std::uintptr_t>(array_->buffers[1]) % 8 != 0) {
    convert(start);
    return out_.view();
  }
  return {.values = static_cast<const char*>(array_->buffers[1]) + start * format_.width,
          .physical = out_.physical()};
}

// Arrow does not require that a buffer is aligned.
template <typename T>
T ArrowDecoder::valueAt(std::size_t buffer, std::size_t index) const {
  T value;
  std::memcpy(&value, static_cast<const char*>(array_->buffers[buffer]) + index * sizeof(T),
              sizeof(T));
  return value;
}

bool ArrowDecoder::isValid(std::size_t index) const {
  return format_.kind != Kind::Null && (valueAt<std::uint8_t>(0, index / 8) >> index % 8 & 1) != 0;
}

std::int64_t ArrowDecoder::integerAt(std::size_t buffer, std::size_t index) const {
  const bool isUnsigned = format_.kind == Kind::Unsigned;
  switch (format_.width) {
    case 1:
      return isUnsigned ? std::int64_t{valueAt<std::uint8_t>(buffer, index)}
                        : std::int64_t{valueAt<std::int8_t>(buffer, index)};
    case 2:
      return isUnsigned ? std::int64_t{valueAt<std::uint16_t>(buffer, index)}
                        : valueAt<std::int16_t>(buffer, index);
    case 4:
      return isUnsigned ? std::int64_t{valueAt<std::uint32_t>(buffer, index)}
                        : valueAt<std::int32_t>(buffer, index);
    default: return valueAt<std::int64_t>(buffer, index);
  }
}

std::string_view ArrowDecoder::bytesAt(std::size_t index) const {
  const auto bytesOf = [&](std::size_t buffer) {
    return static_cast<const char*>(array_->buffers[buffer]);
  };
  if (format_.kind == Kind::FixedBytes) return {bytesOf(1) + index * format_.width, format_.width};
  if (format_.kind == Kind::Bytes)
    return {bytesOf(2) + integerAt(1, index), bytesOf(2) + integerAt(1, index + 1)};
  // A view has a length, and then either the bytes themselves or a prefix, a buffer and an offset.
  constexpr std::size_t longestInline = 12;
  const auto [size, prefix, buffer, offset] = valueAt<std::array<std::uint32_t, 4>>(1, index);
  return {
      size <= longestInline ? bytesOf(1) + index * 16 + sizeof size : bytesOf(2 + buffer) + offset,
      size};
}

Decimal ArrowDecoder::decimalAt(std::size_t index) const {
  const std::size_t words = format_.width / sizeof(Int128);
  const Int128 unscaled = words == 0 ? integerAt(1, index) : valueAt<Int128>(1, index * words);
  if (!decimal::hasAtMostDigits(unscaled, decimal::maxDigits) ||
      (words == 2 && valueAt<Int128>(1, 2 * index + 1) != (unscaled < 0 ? -1 : 0)))
    fail(ErrorCode::ValueTooLarge, "A decimal has over {} digits.", decimal::maxDigits);
  return type().length > 0 ? Decimal(unscaled, format_.scale)
                           : decimal::withinLimits(Decimal(unscaled, format_.scale));
}

Interval ArrowDecoder::intervalAt(std::size_t index) const {
  if (format_.kind == Kind::Duration)
    return intervals::make(0, 0, exactMicros(Int128{integerAt(1, index)} * format_.nanosPerTick));
  if (format_.width == 4) return {.months = valueAt<std::int32_t>(1, index)};
  if (format_.width == 8)
    return {0, valueAt<std::int32_t>(1, 2 * index),
            std::int64_t{valueAt<std::int32_t>(1, 2 * index + 1)} * 1000};
  return intervals::make(valueAt<std::int32_t>(1, 4 * index),
                         valueAt<std::int32_t>(1, 4 * index + 1),
                         exactMicros(valueAt<std::int64_t>(1, 2 * index + 1)));
}

std::pair<std::size_t, std::size_t> ArrowDecoder::elementsAt(std::size_t index) const {
  if (format_.kind == Kind::FixedList) return {index * format_.width, format_.width};
  const std::int64_t first = integerAt(1, index);
  return {first,
          format_.kind == Kind::ListView ? integerAt(2, index) : integerAt(1, index + 1) - first};
}

// The memory behind a NULL may hold anything, so it is not looked at.
template <typename T, typename Read>
void ArrowDecoder::convertEach(std::size_t start, const Read& read) {
  T* out = out_.data<T>();
  for (std::size_t row = 0; row < out_.size(); ++row)
    out[row] = out_.isNull(row) ? T() : read(start + row);
}

template <typename Stored, typename Held>
void ArrowDecoder::widen(std::size_t start) {
  convertEach<Held>(
      start, [this](std::size_t index) { return static_cast<Held>(valueAt<Stored>(1, index)); });
}

void ArrowDecoder::convert(std::size_t start) {
  if (isDictionary_ || format_.kind == Kind::RunEnds) return lookUp(start);
  if (format_.kind <= Kind::Decimal) return convertNumbers(start);
  if (format_.kind <= Kind::Timestamp) return convertTicks(start);
  if (format_.kind >= Kind::Bytes && format_.kind <= Kind::BytesView) return convertBytes(start);
  convertEach<std::string_view>(start, [this](std::size_t index) {
    if (type().id == TypeId::Interval) return out_.keep(intervals::encode(intervalAt(index)));
    return out_.keep(type().isArray() ? arrayAt(index) : nestedJsonAt(index));
  });
}

void ArrowDecoder::convertNumbers(std::size_t start) {
  if (format_.kind == Kind::Boolean)
    return convertEach<std::int64_t>(start, [this](std::size_t index) {
      return valueAt<std::uint8_t>(1, index / 8) >> index % 8 & 1;
    });
  if (format_.kind == Kind::Decimal)
    return convertEach<Decimal>(start, [this](std::size_t index) { return decimalAt(index); });
  if (type().id == TypeId::Decimal)
    return convertEach<Decimal>(start, [this](std::size_t index) {
      return Decimal(Int128{valueAt<std::uint64_t>(1, index)});
    });
  if (format_.kind != Kind::Floating)
    return convertEach<std::int64_t>(start,
                                     [this](std::size_t index) { return integerAt(1, index); });
  if (format_.width == 2)
    return convertEach<double>(start, [this](std::size_t index) {
      return fromHalfFloat(valueAt<std::uint16_t>(1, index));
    });
  format_.width == 4 ? widen<float, double>(start) : widen<double, double>(start);
}

void ArrowDecoder::convertTicks(std::size_t start) {
  const auto nanosAt = [this](std::size_t index) {
    return Int128{integerAt(1, index)} * format_.nanosPerTick;
  };
  if (format_.kind == Kind::Date) {
    const std::int64_t millisPerTick = format_.nanosPerTick / calendar::nanosPerMilli;
    return convertEach<std::int64_t>(start, [&](std::size_t index) {
      return calendar::startOfDay(calendar::fromMillis(integerAt(1, index) * millisPerTick));
    });
  }
  if (format_.kind == Kind::Time) {
    return convertEach<std::int64_t>(start, [&](std::size_t index) {
      const Int128 micros = exactMicros(nanosAt(index));
      if (micros < 0 || micros > calendar::microsPerDay)
        fail(ErrorCode::IllegalData, "A time of day is from zero to 24 hours.");
      return static_cast<std::int64_t>(micros);
    });
  }
  convertEach<Timestamp>(start, [&](std::size_t index) {
    if (format_.nanosPerTick == 1) return fromTicks<1>(valueAt<std::int64_t>(1, index));
    if (format_.nanosPerTick == calendar::nanosPerMicro)
      return fromTicks<calendar::nanosPerMicro>(valueAt<std::int64_t>(1, index));
    return calendar::fromNanos(nanosAt(index));
  });
}

void ArrowDecoder::convertBytes(std::size_t start) {
  const bool isJson = type().isJson();
  const bool isText = isJson || type().isText();
  convertEach<std::string_view>(start, [&](std::size_t index) {
    const std::string_view bytes = bytesAt(index);
    if (isText && !text::isValidUtf8(bytes)) fail(ErrorCode::IllegalData, "A string is not UTF-8.");
    return isJson ? out_.keep(json::compact(bytes)) : bytes;
  });
}

void ArrowDecoder::lookUp(std::size_t start) {
  ArrowDecoder& source = children_.back();
  const auto count = static_cast<std::size_t>(source.array_->length);
  if (!entries_) entries_ = source.read(0, count);
  const auto entryAt = [&](std::size_t index) -> std::size_t {
    if (isDictionary_) return integerAt(1, index);
    const ArrowDecoder& ends = children_.front();
    const auto runs = std::views::iota(std::int64_t{0}, ends.array_->length);
    const auto endsBefore = [&](std::int64_t run) {
      return std::cmp_less_equal(ends.integerAt(1, ends.array_->offset + run), index);
    };
    return static_cast<std::size_t>(std::ranges::partition_point(runs, endsBefore) - runs.begin());
  };
  withPhysical(out_.physical(), [&]<typename T>() {
    convertEach<T>(start, [&](std::size_t index) {
      const std::size_t entry = entryAt(index);
      if (entry >= count) fail(ErrorCode::IllegalData, "An index lies outside its dictionary.");
      if (entries_->nulls && entries_->nulls[entry]) out_.nullFlags()[index - start] = 1;
      return entries_->data<T>()[entry];
    });
  });
}

std::string ArrowDecoder::arrayAt(std::size_t index) {
  const auto [first, count] = elementsAt(index);
  const Vector elements = children_.front().read(first, count);
  VectorBuffer list(elements.physical);
  for (std::size_t i = 0; i < count; i += batchRows)
    list.append(elements.valuesFrom(i), std::min(batchRows, count - i));
  return arrays::encode(list, type());
}

std::string ArrowDecoder::jsonOfRow(std::size_t row) {
  return postgres::jsonOf(read(row, 1).valueAt(0), type(), postgres::defaultStyle());
}

std::string ArrowDecoder::nestedJsonAt(std::size_t index) {
  std::string text;
  const auto add = [&](const std::string& part) {
    limits::requireValueSize(text.append(text.empty() ? "" : ",").append(part).size());
  };
  if (format_.kind == Kind::Struct) {
    for (ArrowDecoder& child : children_)
      add(json::quote(child.name_) + ':' + child.jsonOfRow(index));
    return '{' + text + '}';
  }
  ArrowDecoder& elements = children_.at(0);
  const auto [first, count] = elementsAt(index);
  for (std::size_t row = first; row < first + count; ++row) {
    if (format_.kind != Kind::Map) {
      add(elements.jsonOfRow(row));
      continue;
    }
    const std::size_t entry = row + elements.array_->offset;
    const std::string key = elements.children_.at(0).jsonOfRow(entry);
    add((key.starts_with('"') ? key : json::quote(key)) + ':' +
        elements.children_.at(1).jsonOfRow(entry));
  }
  return format_.kind == Kind::Map ? '{' + text + '}' : '[' + text + ']';
}

ArrowDecoder decoderOfColumn(const ArrowSchema& table, std::size_t column) {
  const ArrowSchema& field = *table.children[column];
  try {
    return ArrowDecoder(field);
  } catch (const SQLException& error) {
    throw withReason(
        error, fmt::format("Column {:?}: {}", field.name ? field.name : "", error.getReason()));
  }
}

}  // namespace bennu
