// Variances, standard deviations, and the estimate of a distinct count.
#include <algorithm>
#include <bit>
#include <cmath>

#include "base/functions/registry.h"
#include "base/functions/state_accumulator.h"
#include "base/types/decimal_math.h"
#include "base/types/vector_hash.h"

namespace bennu {
namespace {

// Computes a variance or standard deviation by Welford's method. The first value is subtracted from
// every value, so that a large common offset costs no precision.
template <typename T>
class VarianceState {
 public:
  using Input = T;

  VarianceState() = default;
  VarianceState(bool isSample, bool takesRoot) : isSample_(isSample), takesRoot_(takesRoot) {}

  void add(const T& value) { include(value, 1, 0, 0); }
  void merge(const VarianceState& other) {
    if (other.count_ > 0) include(other.origin_, other.count_, other.mean_, other.squares_);
  }

  void finish(VectorBuffer& out, std::size_t row) const {
    const double divisor = count_ - isSample_;
    if (divisor < 1) return out.setNull(row);
    const double variance = squares_ / divisor;
    const double result = takesRoot_ ? std::sqrt(variance) : variance;
    if constexpr (std::same_as<T, double>) {
      out.set(row, result);
    } else {
      out.set(row, decimal::withinLimits(decimal::fromFloating(result)));
    }
  }

 private:
  [[nodiscard]] double fromOrigin(const T& value) const {
    if constexpr (std::same_as<T, Decimal>) {
      return decimal::subtract(value, origin_).toDouble();
    } else if constexpr (std::same_as<T, double>) {
      return value - origin_;
    } else {
      return static_cast<double>(Int128{value} - origin_);
    }
  }

  void include(const T& origin, double count, double mean, double squares) {
    if (count_ == 0) origin_ = origin;
    const double gap = fromOrigin(origin) + mean - mean_;
    const double share = count / (count_ + count);
    squares_ += squares + gap * gap * count_ * share;
    mean_ += gap * share;
    count_ += count;
  }

  T origin_{};
  double count_ = 0;
  double mean_ = 0;
  double squares_ = 0;
  bool isSample_ = false;
  bool takesRoot_ = false;
};

void addVariance(FunctionRegistry& registry, const char* name, const char* summary, bool isSample,
                 bool takesRoot) {
  const auto implement = [=](TypeList types) -> std::optional<AggregateImplementation> {
    const DataType& type = types[0];
    if (type.id == TypeId::Decimal)
      return implementWith(TypeId::Decimal, VarianceState<Decimal>(isSample, takesRoot));
    if (type.isFloating())
      return implementWith(TypeId::Double, VarianceState<double>(isSample, takesRoot));
    if (!type.isIntegral() && !type.isNull()) return std::nullopt;
    return implementWith(TypeId::Decimal, VarianceState<std::int64_t>(isSample, takesRoot));
  };
  registry.add(AggregateFunction{.name = name, .summary = summary, .implement = implement});
}

// A HyperLogLog sketch. While there are few distinct hashes, it stores them and counts exactly.
class Sketch {
 public:
  using Input = std::int64_t;

  void add(std::int64_t input) {
    const auto hash = static_cast<std::uint64_t>(input);
    if (!ranks_.empty()) return raise(hash);
    const auto position = std::ranges::lower_bound(few_, hash);
    if (position == few_.end() || *position != hash) few_.insert(position, hash);
    if (few_.size() > maxFew) makeDense();
  }

  void merge(const Sketch& other) {
    for (const std::uint64_t hash : other.few_) add(static_cast<std::int64_t>(hash));
    if (!other.ranks_.empty()) makeDense();
    for (std::size_t i = 0; i < other.ranks_.size(); ++i)
      ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
  }

  void finish(VectorBuffer& out, std::size_t row) const {
    out.set<std::int64_t>(row, ranks_.empty() ? std::ssize(few_) : std::llround(estimate()));
  }

  [[nodiscard]] std::size_t extraBytes() const {
    return few_.capacity() * sizeof(std::uint64_t) + ranks_.size();
  }

 private:
  static constexpr int indexBits = 14;
  static constexpr std::size_t registers = std::size_t{1} << indexBits;
  static constexpr std::size_t maxFew = 1024;

  void raise(std::uint64_t hash) {
    std::uint8_t& rank = ranks_[hash >> (64 - indexBits)];
    rank = std::max(rank, static_cast<std::uint8_t>(std::countl_zero(hash << indexBits) + 1));
  }

  void makeDense() {
    ranks_.resize(registers);
    for (const std::uint64_t hash : std::exchange(few_, {})) raise(hash);
  }

  [[nodiscard]] double estimate() const {
    constexpr auto size = static_cast<double>(registers);
    double sum = 0;
    for (const std::uint8_t rank : ranks_) sum += std::ldexp(1, -rank);
    const double harmonic = 0.7213 / (1 + 1.079 / size) * size * size / sum;
    const auto empty = static_cast<double>(std::ranges::count(ranks_, 0));
    return harmonic < 3 * size && empty > 0 ? size * std::log(size / empty) : harmonic;
  }

  std::vector<std::uint64_t> few_;
  std::vector<std::uint8_t> ranks_;
};

class SketchAccumulator final : public StateAccumulator<Sketch> {
 public:
  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    StateAccumulator::add(std::array{hashed(arguments, groups.size())}, groups);
  }
  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    StateAccumulator::addToGroup(std::array{hashed(arguments, count)}, count, group);
  }

 private:
  Vector hashed(std::span<const Vector> arguments, std::size_t count) {
    hashes_.reset(count);
    hashRows(arguments, {hashes_.data<std::uint64_t>(), count});
    for (std::size_t row = 0; row < count; ++row) {
      if (arguments[0].isNull(row)) hashes_.setNull(row);
    }
    return hashes_.view();
  }

  VectorBuffer hashes_;
};

}  // namespace

void addStatisticalAggregates(FunctionRegistry& registry) {
  addVariance(registry, "VAR_POP", "The variance, dividing by n.", false, false);
  addVariance(registry, "VAR_SAMP", "The variance, dividing by n - 1.", true, false);
  addVariance(registry, "VARIANCE", "The same as VAR_SAMP.", true, false);
  addVariance(registry, "STDDEV", "The same as STDDEV_SAMP.", true, true);
  addVariance(registry, "STDDEV_POP", "The root of VAR_POP.", false, true);
  addVariance(registry, "STDDEV_SAMP", "The root of VAR_SAMP.", true, true);

  registry.add(AggregateFunction{
      .name = "APPROX_COUNT_DISTINCT",
      .summary = "The number of distinct values: exact up to 1,024, and then usually within 2%.",
      .isCount = true,
      .ignoresDuplicates = true,
      .implement = [](TypeList types) -> std::optional<AggregateImplementation> {
        if (types.empty()) return std::nullopt;
        return AggregateImplementation{TypeId::BigInt,
                                       [] { return std::make_unique<SketchAccumulator>(); }};
      }});
}

}  // namespace bennu
