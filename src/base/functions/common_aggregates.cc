// COUNT, SUM, AVG, MIN and MAX.
#include <algorithm>
#include <cmath>

#include "base/common/error.h"
#include "base/functions/decimal_sum.h"
#include "base/functions/registry.h"
#include "base/functions/state_accumulator.h"
#include "base/types/decimal_math.h"
#include "base/types/interval_value.h"

namespace bennu {
namespace {

using std::int64_t;
using Implementation = std::optional<AggregateImplementation>;

// Counts the rows whose argument is not NULL, or all of them if there is no argument.
class Counter final : public Accumulator {
 public:
  void grow(std::size_t groups) override { counts_.resize(groups); }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    int64_t* counts = counts_.data();
    if (arguments.empty() || !arguments[0].nulls) {
      for (const RowIndex group : groups) ++counts[group];
      return;
    }
    const Vector column = arguments[0];
    for (std::size_t row = 0; row < groups.size(); ++row)
      counts[groups[row]] += !column.isNull(row);
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    std::size_t nulls = 0;
    if (!arguments.empty() && arguments[0].nulls) {
      for (std::size_t row = 0; row < count; ++row) nulls += arguments[0].isNull(row);
    }
    counts_[group] += static_cast<int64_t>(count - nulls);
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const std::vector<int64_t>& source = static_cast<const Counter&>(other).counts_;
    for (std::size_t i = 0; i < from.size(); ++i) counts_[to[i]] += source[from[i]];
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    std::copy_n(counts_.data() + first, count, out.data<int64_t>());
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return counts_.capacity() * sizeof(int64_t);
  }

 private:
  std::vector<int64_t> counts_;
};

// The 128-bit sum cannot overflow, so whether the result fits in a BIGINT does not depend on the
// order of the rows.
class IntegerTotal {
 public:
  using Input = int64_t;

  void add(int64_t value) { sum_ += value; }
  void addAll(std::span<const int64_t> values) { sum_ += sumOf(values); }
  void merge(const IntegerTotal& other) { sum_ += other.sum_; }

  [[nodiscard]] int64_t sum() const {
    if (sum_ != static_cast<int64_t>(sum_)) {
      fail(ErrorCode::Arithmetic,
           "The sum {} does not fit in a BIGINT. Cast the argument to DECIMAL.", Int128{sum_});
    }
    return static_cast<int64_t>(sum_);
  }
  [[nodiscard]] Decimal mean(int64_t count) const {
    return decimal::divide(Decimal(sum_), Decimal(count));
  }

 private:
  [[gnu::packed, gnu::aligned(8)]] Int128 sum_ = 0;
};

class DoubleTotal {
 public:
  using Input = double;

  void add(double value) { sum_ += value; }
  // Adds the values in a fixed order, so that the result is the same on every processor.
  void addAll(std::span<const double> values) {
    std::array<double, 8> sums{};
    for (; values.size() >= sums.size(); values = values.subspan(sums.size())) {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += values[i];
    }
    for (const double value : values) sum_ += value;
    for (const double sum : sums) sum_ += sum;
  }
  void merge(const DoubleTotal& other) { sum_ += other.sum_; }

  [[nodiscard]] double sum() const { return sum_; }
  [[nodiscard]] double mean(int64_t count) const { return sum_ / static_cast<double>(count); }

 private:
  double sum_ = 0;
};

enum class Report : std::uint8_t { Sum, Mean };

template <typename Total, Report report>
class Summing {
 public:
  using Input = Total::Input;

  void add(const Input& value) {
    total_.add(value);
    ++count_;
  }
  void addAll(std::span<const Input> values)
    requires requires(Total total) { total.addAll(values); }
  {
    total_.addAll(values);
    count_ += std::ssize(values);
  }
  void merge(const Summing& other) {
    total_.merge(other.total_);
    count_ += other.count_;
  }
  void finish(VectorBuffer& out, std::size_t row) const {
    if (count_ == 0) return out.setNull(row);
    report == Report::Sum ? out.set(row, total_.sum()) : out.set(row, total_.mean(count_));
  }

 private:
  Total total_;
  int64_t count_ = 0;
};

class IntervalSum {
 public:
  using Input = std::string_view;

  void add(std::string_view value) {
    sum_ = intervals::sum(sum_.value_or(Interval()), intervals::decode(value));
  }
  void merge(const IntervalSum& other) {
    if (other.sum_) sum_ = intervals::sum(sum_.value_or(Interval()), *other.sum_);
  }
  void finish(VectorBuffer& out, std::size_t row) const {
    out.setValue(row, sum_ ? Value(intervals::encode(*sum_)) : Value());
  }

 private:
  std::optional<Interval> sum_;
};

template <Report report>
Implementation implementSumming(std::span<const DataType> arguments) {
  const DataType& type = arguments[0];
  if (type.id == TypeId::Interval && report == Report::Sum)
    return implementWith<IntervalSum>(TypeId::Interval);
  const auto result = [](DataType sum) { return report == Report::Sum ? sum : TypeId::Decimal; };
  if (type.isIntegral() || type.isNull()) {
    return implementWith<Summing<IntegerTotal, report>>(result(TypeId::BigInt));
  }
  if (type.isFloating()) return implementWith<Summing<DoubleTotal, report>>(TypeId::Double);
  if (type.id != TypeId::Decimal) return std::nullopt;
  return AggregateImplementation{
      result(type.length > 0 ? DataType::decimal(decimal::maxDigits, type.scale) : type),
      [] { return makeDecimalSum(report == Report::Mean); }};
}

enum class End : std::uint8_t { Least, Greatest };

template <typename T, End end>
class Extreme {
 public:
  using Input = T;

  void add(const T& value) {
    if (isSet_ && !beats(value, best_)) return;
    best_ = value;
    isSet_ = true;
  }
  void addAll(std::span<const T> values)
    requires std::same_as<T, int64_t>
  {
    const IntegerRange range = rangeOf(values);
    add(end == End::Least ? range.least : range.greatest);
  }
  void merge(const Extreme& other) {
    if (other.isSet_) add(other.best_);
  }
  void finish(VectorBuffer& out, std::size_t row) const {
    if (!isSet_) return out.setNull(row);
    out.data<T>()[row] = best_;
  }
  [[nodiscard]] std::size_t extraBytes() const
    requires std::same_as<T, std::string_view>
  {
    return best_.size();
  }

 private:
  static bool beats(const T& value, const T& best) {
    if constexpr (std::same_as<T, Decimal>) {
      if (value.scale() == best.scale())
        return end == End::Least ? value.unscaled() < best.unscaled()
                                 : best.unscaled() < value.unscaled();
    }
    return end == End::Least ? isLess(value, best) : isLess(best, value);
  }

  std::conditional_t<std::same_as<T, std::string_view>, std::string, T> best_{};
  bool isSet_ = false;
};

template <End end>
Implementation implementExtreme(std::span<const DataType> arguments) {
  return withPhysical(arguments[0].physical(),
                      [&]<typename T>() { return implementWith<Extreme<T, end>>(arguments[0]); });
}

template <End end>
Implementation implementTruth(std::span<const DataType> arguments) {
  if (arguments[0].id > TypeId::Boolean) return std::nullopt;
  return implementWith<Extreme<int64_t, end>>(TypeId::Boolean);
}

Implementation implementCount(std::span<const DataType> /*arguments*/) {
  return AggregateImplementation{TypeId::BigInt, [] { return std::make_unique<Counter>(); }};
}

}  // namespace

void addCommonAggregates(FunctionRegistry& registry) {
  registry.add(
      AggregateFunction{.name = "COUNT",
                        .summary = "The number of rows (*), or of values that are not NULL.",
                        .isCount = true,
                        .implement = implementCount});
  registry.add(AggregateFunction{.name = "DISTINCT_COUNT",
                                 .summary = "The same as COUNT(DISTINCT value).",
                                 .isCount = true,
                                 .impliesDistinct = true,
                                 .implement = implementCount});
  registry.add(AggregateFunction{
      .name = "SUM", .summary = "The total.", .implement = implementSumming<Report::Sum>});
  registry.add(AggregateFunction{
      .name = "AVG",
      .summary = "The mean: a DOUBLE for floating-point numbers, and else a DECIMAL.",
      .implement = implementSumming<Report::Mean>});
  registry.add(AggregateFunction{.name = "MIN",
                                 .summary = "The least value.",
                                 .ignoresDuplicates = true,
                                 .implement = implementExtreme<End::Least>});
  registry.add(AggregateFunction{.name = "MAX",
                                 .summary = "The greatest value.",
                                 .ignoresDuplicates = true,
                                 .implement = implementExtreme<End::Greatest>});
  for (const char* name : {"BOOL_AND", "EVERY"}) {
    registry.add(AggregateFunction{.name = name,
                                   .summary = "Whether every value is TRUE.",
                                   .ignoresDuplicates = true,
                                   .implement = implementTruth<End::Least>});
  }
  registry.add(AggregateFunction{.name = "BOOL_OR",
                                 .summary = "Whether any value is TRUE.",
                                 .ignoresDuplicates = true,
                                 .implement = implementTruth<End::Greatest>});
}

}  // namespace bennu
