#include <algorithm>
#include <cmath>
#include <random>

#include "base/common/error.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using decimal::Rounding;
using std::int64_t;

Decimal rounded(const Decimal& value, int64_t scale, Rounding rounding) {
  const int64_t limited = std::clamp<int64_t>(scale, -decimal::maxScale, decimal::maxScale);
  return decimal::round(value, static_cast<int>(limited), rounding);
}

int64_t rounded(int64_t value, int64_t scale, Rounding rounding) {
  if (scale >= 0) return value;
  const std::optional<int64_t> whole = decimal::toInt64(rounded(Decimal(value), scale, rounding));
  if (!whole) fail(ErrorCode::Arithmetic, "{} does not fit in a BIGINT once it is rounded.", value);
  return *whole;
}

// A double is rounded as its shortest decimal form, so that 2.675 counts as exactly half way.
double rounded(double value, int64_t scale, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  if (scale == 0) {
    // Adding zero turns -0 into 0.
    if (rounding == Rounding::Floor) return std::floor(value) + 0.0;
    return (rounding == Rounding::Ceiling ? std::ceil(value) : std::round(value)) + 0.0;
  }
  // The digits are rounded with the last wanted place as the unit, because a double may be far
  // larger than any DECIMAL.
  const auto places =
      static_cast<int>(std::clamp<int64_t>(scale, -decimal::maxScale, decimal::maxScale));
  const Decimal digits = decimal::fromFloating(value);
  if (digits.scale() <= places) return value;
  const Decimal units =
      decimal::round(Decimal(digits.unscaled(), digits.scale() - places), 0, rounding);
  return Decimal(units.unscaled(), places).toDouble();
}

template <typename Number>
void addRoundingOf(FunctionRegistry& registry, const ScalarInfo& info, Rounding rounding) {
  registry.add(scalar(info, [rounding](Number value) { return rounded(value, 0, rounding); }));
  registry.add(scalar(
      info, [rounding](Number value, int64_t scale) { return rounded(value, scale, rounding); }));
}

void addRounding(FunctionRegistry& registry, const ScalarInfo& info, Rounding rounding) {
  addRoundingOf<int64_t>(registry, info, rounding);
  addRoundingOf<Decimal>(registry, info, rounding);
  addRoundingOf<double>(registry, info, rounding);
}

void addSignFunctions(FunctionRegistry& registry) {
  const ScalarInfo abs{"ABS", "The number without its sign."};
  registry.add(scalar(abs, [](int64_t value) {
    if (value == INT64_MIN) fail(ErrorCode::Arithmetic, "ABS({}) does not fit in a BIGINT.", value);
    return std::abs(value);
  }));
  ScalarInfo absOfSameType = abs;
  absOfSameType.resultType = [](std::span<const DataType> arguments) { return arguments[0]; };
  registry.add(scalar(absOfSameType, [](const Decimal& value) {
    return value.unscaled() < 0 ? decimal::negate(value) : value;
  }));
  registry.add(scalar(absOfSameType, [](double value) { return std::abs(value); }));

  const ScalarInfo sign{"SIGN", "-1, 0 or 1."};
  registry.add(scalar(sign, [](const Decimal& value) -> std::int32_t {
    return (value.unscaled() > 0) - (value.unscaled() < 0);
  }));
  registry.add(
      scalar(sign, [](double value) -> std::int32_t { return (value > 0) - (value < 0); }));
}

// The random numbers of one RAND call site. The generator is seeded on first use, and again
// whenever the seed changes.
class RandomSequence {
 public:
  double next(std::optional<int64_t> seed) {
    if (!generator_ || seed != seed_) generator_.emplace(seed ? *seed : std::random_device()());
    seed_ = seed;
    return static_cast<double>((*generator_)() >> 11) * 0x1p-53;
  }

 private:
  std::optional<std::mt19937_64> generator_;
  std::optional<int64_t> seed_;
};

}  // namespace

void addNumberFunctions(FunctionRegistry& registry) {
  addRounding(registry,
              {"ROUND", "The nearest number with that many decimals; halves go outwards."},
              Rounding::HalfAwayFromZero);
  addRounding(registry, {"FLOOR", "The number, rounded down to that many decimals."},
              Rounding::Floor);
  addRounding(registry, {"TRUNC", "The same as FLOOR."}, Rounding::Floor);
  addRounding(registry, {"CEIL", "The number, rounded up to that many decimals."},
              Rounding::Ceiling);
  addRounding(registry, {"CEILING", "The same as CEIL."}, Rounding::Ceiling);
  addSignFunctions(registry);

  const ScalarInfo rand{"RAND", "A new number in [0, 1) for each row.", Volatility::PerRow};
  registry.add(scalar(rand, [numbers = RandomSequence()]() mutable { return numbers.next({}); }));
  registry.add(scalar(
      rand, [numbers = RandomSequence()](int64_t seed) mutable { return numbers.next(seed); }));
}

}  // namespace bennu
