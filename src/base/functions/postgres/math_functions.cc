// PostgreSQL's mathematical functions. Outside its domain, a function raises an error.
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "base/functions/postgres/signatures.h"
#include "base/types/decimal_math.h"

namespace bennu::postgres {
namespace {

using decimal::Rounding;

// PostgreSQL gives the inexact functions of NUMERIC about this many significant digits.
constexpr int significantDigits = 16;

long double widest(const Decimal& value) { return std::strtold(value.toString().c_str(), nullptr); }

Decimal numericOf(long double value, int scale, const Decimal& argument) {
  const std::optional<Decimal> number =
      std::abs(value) < 1e38L
          ? decimal::parse(
                fmt::format("{:.{}f}", value,
                            std::clamp(std::max(scale, argument.scale()), 0, decimal::maxScale)))
          : std::nullopt;
  if (!number) failOutOfRange("numeric");
  return *number;
}

int exponentOf(long double value) {
  return value == 0 ? 0 : static_cast<int>(std::log10(std::abs(value)));
}

template <typename Number>
Number requirePositive(Number value) {
  if (value <= 0)
    failAs(states::invalidArgumentForLogarithm, {}, ErrorCode::ArgumentOutOfRange,
           "Only a positive number has a logarithm.");
  return value;
}

template <typename Number>
Number powerOf(Number base, Number exponent) {
  if ((base == 0 && exponent < 0) ||
      (base < 0 && std::floor(exponent) != exponent && !std::isnan(exponent)))
    failAs(states::invalidArgumentForPower, {}, ErrorCode::ArgumentOutOfRange,
           "{} to the power of {} is not a real number.", base, exponent);
  const Number result = std::pow(base, exponent);
  if ((std::isinf(result) || (result == 0 && base != 0)) && std::isfinite(base) &&
      std::isfinite(exponent))
    failOutOfRange("double precision");
  return result;
}

Decimal padded(const Decimal& value, int scale) {
  return decimal::fit(value, decimal::maxDigits, scale).value_or(value);
}

Decimal numericPower(const Decimal& base, const Decimal& exponent) {
  const long double estimate = powerOf(widest(base), widest(exponent));
  const std::optional<int64_t> count = decimal::toInt64(exponent);
  if (!count) return numericOf(estimate, significantDigits - exponentOf(estimate), base);
  constexpr int64_t maxFactors = 1000;
  if (*count < 0 || *count > maxFactors) return numericOf(estimate, significantDigits, base);
  Decimal product(int64_t{1});
  for (int64_t i = 0; i < *count; ++i) product = decimal::multiply(product, base);
  return padded(product, std::max(significantDigits, base.scale()));
}

Decimal numericRoot(const Decimal& value) {
  const long double number = widest(value);
  const int weight =
      number == 0 ? 0 : static_cast<int>(std::floor(std::log10(std::abs(number)) / 4));
  return numericOf(powerOf(number, 0.5L), significantDigits - (2 * weight + 1), value);
}

Decimal numericLogarithm(const Decimal& base, const Decimal& value) {
  const long double divisor = std::log(requirePositive(widest(base)));
  if (divisor == 0) fail(ErrorCode::DivisionByZero, "Division by zero.");
  return numericOf(std::log(requirePositive(widest(value))) / divisor, significantDigits, value);
}

Decimal roundedTo(const Decimal& value, int64_t places, bool truncates) {
  const auto scale =
      static_cast<int>(std::clamp<int64_t>(places, -decimal::maxScale, decimal::maxScale));
  const Rounding towardsZero = value.unscaled() < 0 ? Rounding::Ceiling : Rounding::Floor;
  const Decimal result =
      decimal::round(value, scale, truncates ? towardsZero : Rounding::HalfAwayFromZero);
  return scale > 0 && scale <= decimal::maxDigits ? padded(result, scale) : result;
}

void addRounding(FunctionRegistry& registry) {
  using Number = const Decimal&;
  define(
      registry,
      {"ROUND",
       "The nearest whole number, or the nearest with that many decimals. A DOUBLE's halves go to "
       "the even number."},
      [](double x) { return std::rint(x); }, [](Number x) { return roundedTo(x, 0, false); },
      [](Number x, int64_t places) { return roundedTo(x, places, false); });
  define(
      registry, {"TRUNC", "The number, rounded towards zero."},
      [](double x) { return std::trunc(x); }, [](Number x) { return roundedTo(x, 0, true); },
      [](Number x, int64_t places) { return roundedTo(x, places, true); });
  define(
      registry, {"FLOOR", "The next lower whole number."}, [](double x) { return std::floor(x); },
      [](Number x) { return decimal::round(x, 0, Rounding::Floor); });
  for (const char* name : {"CEIL", "CEILING"})
    define(
        registry, {name, "The next higher whole number."}, [](double x) { return std::ceil(x); },
        [](Number x) { return decimal::round(x, 0, Rounding::Ceiling); });
  define(
      registry, {"SIGN", "-1, 0 or 1, in the type of the argument."},
      [](double x) -> double { return (x > 0) - (x < 0); },
      [](Number x) { return Decimal(int64_t{(x.unscaled() > 0) - (x.unscaled() < 0)}); });
  define(registry, {"SCALE", "The number of decimals."},
         [](Number x) { return int32_t{std::max(x.scale(), 0)}; });
  define(registry, {"TRIM_SCALE", "The number without trailing zeros."},
         [](Number x) { return decimal::withoutTrailingZeros(x); });
}

void addPowers(FunctionRegistry& registry) {
  using Number = const Decimal&;
  for (const char* name : {"^", "POWER", "POW"}) {
    define(
        registry, {name, *name == '^' ? "" : "The first number to the power of the second."},
        [](double base, double exponent) { return powerOf(base, exponent); },
        [](Number base, Number exponent) { return numericPower(base, exponent); });
  }
  const auto root = [](double x) { return x < 0 ? powerOf(x, 0.5) : std::sqrt(x); };
  define(registry, {"SQRT", "The square root. A negative number is an error."}, root,
         [](Number x) { return numericRoot(x); });
  define(registry, {"|/"}, root);
  define(
      registry, {"EXP", "e to that power."},
      [](double x) {
        if ((std::isinf(std::exp(x)) || std::exp(x) == 0) && std::isfinite(x))
          failOutOfRange("double precision");
        return std::exp(x);
      },
      [](Number x) {
        return numericOf(
            std::exp(widest(x)),
            significantDigits - exponentOf(std::exp(std::clamp(widest(x), -900.0L, 900.0L))), x);
      });
  define(
      registry, {"LN", "The natural logarithm of a positive number."},
      [](double x) { return std::log(requirePositive(x)); },
      [](Number x) {
        const long double result = std::log(requirePositive(widest(x)));
        return numericOf(result, significantDigits - exponentOf(result), x);
      });
  for (const char* name : {"LOG", "LOG10"}) {
    define(
        registry, {name, "The logarithm to base 10."},
        [](double x) { return std::log10(requirePositive(x)); },
        [](Number x) { return numericLogarithm(Decimal(int64_t{10}), x); });
  }
  define(registry, {"LOG", "The logarithm. The base comes first."},
         [](Number base, Number x) { return numericLogarithm(base, x); });
}

double requireSine(double value) {
  if (std::abs(value) > 1) failOutOfRange("a sine or a cosine");
  return value;
}

void addTrigonometry(FunctionRegistry& registry) {
  const auto addUnary = [&](const ScalarInfo& info, double (*function)(double)) {
    define(registry, info, [function](double x) { return function(x); });
  };
  addUnary({"ASIN", "The inverse of SIN."}, [](double x) { return std::asin(requireSine(x)); });
  addUnary({"ACOS", "The inverse of COS."}, [](double x) { return std::acos(requireSine(x)); });
  addUnary({"ATAN", "The inverse of TAN."}, [](double x) { return std::atan(x); });
  addUnary({"COT", "The cotangent of radians."}, [](double x) { return 1 / std::tan(x); });
  addUnary({"SINH", "The hyperbolic sine."}, [](double x) { return std::sinh(x); });
  addUnary({"COSH", "The hyperbolic cosine."}, [](double x) { return std::cosh(x); });
  addUnary({"TANH", "The hyperbolic tangent."}, [](double x) { return std::tanh(x); });
  addUnary({"DEGREES", "Radians as degrees."},
           [](double x) { return x / (std::numbers::pi / 180); });
  addUnary({"RADIANS", "Degrees as radians."},
           [](double x) { return x * (std::numbers::pi / 180); });
  define(registry, {"ATAN2", "The angle of the point with this y and x."},
         [](double y, double x) { return std::atan2(y, x); });
}

int32_t bucketOf(double value, double low, double high, Int4 count) {
  if (count.value < 1 || count.value == INT32_MAX || low == high || !std::isfinite(high - low) ||
      std::isnan(value))
    failAs(states::invalidArgumentForWidthBucket, {}, ErrorCode::IllegalData,
           "WIDTH_BUCKET needs a positive count, and two different finite bounds.");
  const auto buckets = static_cast<double>(count.value);
  // Rounding must not put a value that is in the range beyond it.
  const bool isBeyond = low < high ? value >= high : value <= high;
  return static_cast<int32_t>(std::clamp(std::floor(buckets * (value - low) / (high - low)) + 1,
                                         0.0, isBeyond ? buckets + 1 : buckets));
}

}  // namespace

void addMathFunctions(FunctionRegistry& registry) {
  addRounding(registry);
  addPowers(registry);
  addTrigonometry(registry);
  define(registry,
         {"WIDTH_BUCKET", "Which of that many equal parts of a range holds the value, from 1."},
         [](double value, double low, double high, Int4 count) {
           return bucketOf(value, low, high, count);
         });
  define(registry, {"GCD", "The greatest common divisor."}, [](Int4 one, Int4 other) {
    if (std::gcd(one.value, other.value) > INT32_MAX) failOutOfRange("integer");
    return Int4{std::gcd(one.value, other.value)};
  });
  define(registry, {"LCM", "The least common multiple."}, [](Int4 one, Int4 other) {
    if (std::lcm(one.value, other.value) > INT32_MAX) failOutOfRange("integer");
    return Int4{std::lcm(one.value, other.value)};
  });
  define(registry, {"RANDOM", "A new number in [0, 1) for each row.", Volatility::PerRow}, [] {
    thread_local std::mt19937_64 generator{std::random_device()()};
    return static_cast<double>(generator() >> 11) * 0x1p-53;
  });
}

}  // namespace bennu::postgres
