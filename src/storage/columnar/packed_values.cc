#include "storage/columnar/packed_values.h"

#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "base/common/bytes.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using std::int64_t;

// This scale means that the values have no common scale, and are stored in full.
constexpr int noScale = -1;
constexpr int greatestDoubleScale = 12;

double powerOfTen(int scale) { return static_cast<double>(decimal::powersOfTen[scale]); }

// Converts a double's bits to an integer that sorts in the same order. It is its own inverse.
int64_t reordered(int64_t bits) { return bits ^ ((bits >> 63) & INT64_MAX); }

bool survivesScaling(double value, double factor) {
  const double scaled = std::nearbyint(value * factor);
  if (std::isnan(scaled) || std::abs(scaled) >= 0x1p53) return false;
  const double restored = static_cast<double>(static_cast<int64_t>(scaled)) / factor;
  return std::bit_cast<int64_t>(restored) == std::bit_cast<int64_t>(value);
}

// Returns the smallest scale at which every value is exactly an integer, or noScale. Most doubles
// began as decimals with a few digits, which pack far smaller as integers.
int scaleOf(std::span<const double> values) {
  for (int scale = 0; scale <= greatestDoubleScale; ++scale) {
    const double factor = powerOfTen(scale);
    const auto survives = [factor](double value) { return survivesScaling(value, factor); };
    if (std::ranges::all_of(values, survives)) return scale;
  }
  return noScale;
}

int scaleOf(std::span<const Decimal> values) {
  const int scale = values.front().scale();
  const bool isCommon = std::ranges::all_of(values, [scale](const Decimal& value) {
    return value.scale() == scale && value.unscaled() == static_cast<int64_t>(value.unscaled());
  });
  return isCommon ? scale : noScale;
}

class PackedIntegersWriter {
 public:
  PackedIntegersWriter(std::string& out, std::size_t blockSize)
      : out_(out), blockSize_(blockSize) {}

  void write(std::span<const int64_t> values) { appendPackedIntegers(out_, values, blockSize_); }

  void write(std::span<const double> values) {
    const int scale = scaleOf(values);
    appendVarint(out_, zigzag(scale));
    if (scale != noScale) {
      const double factor = powerOfTen(scale);
      return writeIntegers(values, [factor](double value) { return std::llrint(value * factor); });
    }
    writeIntegers(values, [](double value) {
      const double canonical = std::isnan(value) ? std::numeric_limits<double>::quiet_NaN() : value;
      return reordered(std::bit_cast<int64_t>(canonical));
    });
  }

  void write(std::span<const Decimal> values) {
    const int scale = scaleOf(values);
    appendVarint(out_, zigzag(scale));
    writeIntegers(values,
                  [](const Decimal& value) { return static_cast<int64_t>(value.unscaled()); });
    if (scale != noScale) return;
    writeIntegers(values, [](const Decimal& value) {
      return static_cast<int64_t>((value.unscaled() - static_cast<int64_t>(value.unscaled())) >>
                                  64);
    });
    writeIntegers(values, [](const Decimal& value) { return value.scale(); });
  }

  void write(std::span<const Timestamp> values) {
    writeIntegers(values, [](const Timestamp& value) { return value.seconds; });
    writeIntegers(values, [](const Timestamp& value) { return value.nanos; });
  }

  void write(std::span<const std::string_view> values) {
    int64_t end = 0;
    writeIntegers(values, [&end](std::string_view value) { return end += std::ssize(value); });
    for (const std::string_view value : values) out_.append(value);
  }

 private:
  template <typename T, typename NumberOf>
  void writeIntegers(std::span<const T> values, NumberOf numberOf) {
    numbers_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) numbers_[i] = numberOf(values[i]);
    appendPackedIntegers(out_, numbers_, blockSize_);
  }

  std::string& out_;
  std::size_t blockSize_;
  std::vector<int64_t> numbers_;
};

}  // namespace

void appendPackedValues(std::string& out, const VectorBuffer& values, std::size_t blockSize) {
  withPhysical(values.physical(), [&]<typename T>() {
    PackedIntegersWriter(out, blockSize).write(std::span(values.data<T>(), values.size()));
  });
}

PackedValues::PackedValues(std::string_view& bytes, Physical physical, BlockShape shape)
    : physical_(physical), shape_(shape), arrayCount_(physical == Physical::Timestamp ? 2 : 1) {
  if (physical == Physical::Double || physical == Physical::Decimal) {
    const int64_t scale = unzigzag(takeVarint(bytes));
    const int greatest = physical == Physical::Double ? greatestDoubleScale : decimal::maxScale;
    if (scale < noScale || scale > greatest) failTruncated();
    scale_ = static_cast<int>(scale);
    if (physical == Physical::Decimal && scale == noScale) arrayCount_ = 3;
  }
  for (std::size_t integers = 0; integers < arrayCount_; ++integers)
    packed_[integers] = PackedIntegers(bytes, shape);
  if (physical == Physical::Bytes) bytes_ = takeBytes(bytes, packed_[0].range().greatest);
}

bool PackedValues::isConstant(std::size_t block) const {
  return physical_ != Physical::Bytes &&
         std::ranges::all_of(
             std::span(packed_).first(arrayCount_),
             [&](const PackedIntegers& integers) { return integers.range(block).spread() == 0; });
}

void PackedValues::read(std::size_t block, std::span<const RowIndex> rows, VectorBuffer& out,
                        std::size_t first) const {
  BatchArray<int64_t> numbers;
  switch (physical_) {
    case Physical::Int64: return packed_[0].read(block, rows, out.data<int64_t>() + first);
    case Physical::Decimal:
      if (scale_ == noScale || rows.size() < out.size())
        return readDecimals(block, rows, out.data<Decimal>() + first);
      packed_[0].read(block, rows, out.unscaled());
      return out.widen(scale_);
    case Physical::Bytes: return readBytes(block, rows, out.data<std::string_view>() + first);
    case Physical::Double:
      packed_[0].read(block, rows, numbers.data());
      return readDoubles({numbers.data(), rows.size()}, out.data<double>() + first);
    case Physical::Timestamp: break;
  }
  BatchArray<int64_t> nanos;
  packed_[0].read(block, rows, numbers.data());
  packed_[1].read(block, rows, nanos.data());
  Timestamp* instants = out.data<Timestamp>() + first;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    instants[i] = {numbers[i], static_cast<std::int32_t>(nanos[i])};
  }
}

void PackedValues::readDoubles(std::span<const int64_t> numbers, double* out) const {
  const auto write = [out, data = numbers.data(), count = numbers.size()](auto valueOf) {
    vectorised([=] {
#pragma omp simd
      for (std::size_t i = 0; i < count; ++i) out[i] = valueOf(data[i]);
    });
  };
  if (scale_ == noScale) {
    write([](int64_t number) { return std::bit_cast<double>(reordered(number)); });
  } else {
    write([factor = powerOfTen(scale_)](int64_t number) {
      return static_cast<double>(number) / factor;
    });
  }
}

void PackedValues::readDecimals(std::size_t block, std::span<const RowIndex> rows,
                                Decimal* out) const {
  BatchArray<int64_t> low;
  packed_[0].read(block, rows, low.data());
  if (const int scale = scale_; scale != noScale) {
    for (std::size_t i = 0; i < rows.size(); ++i) out[i] = Decimal(low[i], scale);
    return;
  }
  BatchArray<int64_t> high;
  BatchArray<RowIndex> scales;
  packed_[1].read(block, rows, high.data());
  packed_[2].readIndexes(block, rows, decimal::maxScale + 1, scales.data());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const UInt128 bits = (static_cast<UInt128>(high[i]) << 64) + static_cast<UInt128>(low[i]);
    out[i] = Decimal(static_cast<Int128>(bits), static_cast<int>(scales[i]));
  }
}

void PackedValues::readBytes(std::size_t block, std::span<const RowIndex> rows,
                             std::string_view* out) const {
  BatchArray<int64_t> ends;
  packed_[0].read(block, allRows(shape_.sizeOf(block)), ends.data());
  const int64_t blockStart = block == 0 ? 0 : packed_[0].range(block - 1).greatest;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto start = static_cast<std::size_t>(rows[i] == 0 ? blockStart : ends[rows[i] - 1]);
    const auto end = static_cast<std::size_t>(ends[rows[i]]);
    if (start > end || end > bytes_.size()) failTruncated();
    out[i] = {bytes_.data() + start, end - start};
  }
}

const PackedIntegers* PackedValues::orderedIntegers() const {
  const bool isOrdered =
      physical_ != Physical::Bytes && (physical_ != Physical::Decimal || scale_ != noScale);
  return isOrdered ? packed_.data() : nullptr;
}

Value PackedValues::valueAt(int64_t number) const {
  if (physical_ == Physical::Decimal) return Value(Decimal(number, scale_));
  if (physical_ == Physical::Timestamp) return Value(Timestamp(number, 0));
  if (physical_ == Physical::Int64) return Value(number);
  double value = 0;
  readDoubles({&number, 1}, &value);
  return Value(value);
}

}  // namespace bennu
