// PostgreSQL's operators on numbers. A result has the type of the wider operand, and must fit in
// it.
#include <cmath>
#include <limits>

#include "base/functions/fast_paths.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/decimal_math.h"
#include "base/types/uint256.h"

namespace bennu::postgres {
namespace {

void requireNonZero(bool isZero) {
  if (isZero) fail(ErrorCode::DivisionByZero, "Division by zero.");
}

template <typename Narrow>
struct NarrowInteger {
  using Type = Tagged<sizeof(Narrow) == 2 ? TypeId::SmallInt : TypeId::Integer, int64_t>;

  static Type checked(int64_t value) {
    if (!std::in_range<Narrow>(value)) failOutOfRange(sizeof(Narrow) == 2 ? "smallint" : "integer");
    return {value};
  }

  template <typename Operation>
  static void addVectorised(FunctionRegistry& registry, const char* symbol) {
    registry.add(withBranchlessForm<int64_t>(
        scalar({symbol},
               [](Type left, Type right) { return checked(Operation()(left.value, right.value)); }),
        [](int64_t left, int64_t right) {
          const std::uint64_t result =
              Operation()(static_cast<std::uint64_t>(left), static_cast<std::uint64_t>(right));
          constexpr int bits = 8 * sizeof(Narrow);
          return Flagged<int64_t>{static_cast<int64_t>(result),
                                  (result + (std::uint64_t{1} << (bits - 1))) >> bits};
        }));
  }

  static void addOperators(FunctionRegistry& registry) {
    addVectorised<std::plus<>>(registry, "+");
    addVectorised<std::minus<>>(registry, "-");
    addVectorised<std::multiplies<>>(registry, "*");
    define(registry, {"-"}, [](Type operand) { return checked(-operand.value); });
    define(registry, {"/"}, [](Type left, Type right) {
      requireNonZero(right.value == 0);
      return checked(left.value / right.value);
    });
    const auto remainder = [](Type left, Type right) {
      requireNonZero(right.value == 0);
      return Type{left.value % right.value};
    };
    define(registry, {"%"}, remainder);
    define(registry, {"MOD"}, remainder);
    for (const char* name : {"ABS", "@"})
      define(registry, {name}, [](Type operand) { return checked(std::abs(operand.value)); });
  }
};

template <TypeId id, typename Signed>
void addBitOperators(FunctionRegistry& registry) {
  using Type = Tagged<id, int64_t>;
  constexpr int64_t shiftMask = std::max<int64_t>(8 * sizeof(Signed), 32) - 1;
  define(registry, {"&"}, [](Type left, Type right) { return Type{left.value & right.value}; });
  define(registry, {"|"}, [](Type left, Type right) { return Type{left.value | right.value}; });
  define(registry, {"#"}, [](Type left, Type right) { return Type{left.value ^ right.value}; });
  define(registry, {std::string(operators::bitwiseNot)},
         [](Type operand) { return Type{~operand.value}; });
  define(registry, {"<<"}, [](Type left, Int4 by) {
    return Type{static_cast<Signed>(left.value << (by.value & shiftMask))};
  });
  define(registry, {">>"},
         [](Type left, Int4 by) { return Type{left.value >> (by.value & shiftMask)}; });
}

// PostgreSQL keeps a number in groups of four digits. This is the first group, and its power of
// 10,000.
struct LeadingGroup {
  explicit LeadingGroup(const Decimal& number) {
    const int digits = decimal::digitCount(number.unscaled());
    if (digits == 0) return;
    const int exponent = digits - 1 - number.scale();
    weight = exponent >= 0 ? exponent / 4 : -((3 - exponent) / 4);
    const int surplus = digits - (exponent - 4 * weight + 1);
    const UInt128 magnitude = decimal::magnitude(number.unscaled());
    value = surplus >= 0 ? magnitude / decimal::powersOfTen[surplus]
                         : magnitude * decimal::powersOfTen[-surplus];
  }

  int weight = 0;
  UInt128 value = 0;
};

// Returns the quotient with `scale` decimal places, or as many as fit.
Decimal quotientOf(const Decimal& dividend, const Decimal& divisor, int scale, bool rounds) {
  requireNonZero(divisor.unscaled() == 0);
  const int wholeDigits = decimal::digitCount(dividend.unscaled()) - dividend.scale() -
                          decimal::digitCount(divisor.unscaled()) + divisor.scale() + 1;
  scale = std::min({scale, decimal::maxDigits - wholeDigits, decimal::maxScale});
  const int shift = scale - dividend.scale() + divisor.scale();
  if (scale < 0) return decimal::divide(dividend, divisor);
  UInt256 digits(decimal::magnitude(dividend.unscaled()));
  for (int i = 0; i < shift; ++i) digits *= 10;
  const UInt128 magnitude = decimal::magnitude(divisor.unscaled());
  const UInt128 remainder = digits.divideBy(magnitude);
  bool goesUp = remainder >= magnitude - remainder;
  for (int i = 0; i > shift; --i) goesUp = digits.divideBy(10) >= 5;
  const auto result = static_cast<Int128>(digits.low() + (rounds && goesUp ? 1 : 0));
  return decimal::withinLimits(
      Decimal((dividend.unscaled() < 0) != (divisor.unscaled() < 0) ? -result : result, scale));
}

// The quotient has at least 16 significant digits, and no fewer decimal places than either operand.
Decimal dividedNumeric(const Decimal& dividend, const Decimal& divisor) {
  const LeadingGroup upper(dividend);
  const LeadingGroup lower(divisor);
  const int weight = upper.weight - lower.weight - (upper.value <= lower.value ? 1 : 0);
  return quotientOf(dividend, divisor,
                    std::max({16 - 4 * weight, dividend.scale(), divisor.scale(), 0}),
                    /*rounds=*/true);
}

Decimal numericRemainder(const Decimal& dividend, const Decimal& divisor) {
  return decimal::subtract(
      dividend, decimal::multiply(quotientOf(dividend, divisor, 0, /*rounds=*/false), divisor));
}

template <typename Operation>
double checkedFloating(double left, double right) {
  if (std::same_as<Operation, std::divides<>>) requireNonZero(right == 0 && !std::isnan(left));
  const double result = Operation()(left, right);
  if (std::isinf(result) && !std::isinf(left) && !std::isinf(right))
    failOutOfRange("double precision");
  return result;
}

template <typename Operation>
void addFloating(FunctionRegistry& registry, const char* symbol) {
  using Real = Tagged<TypeId::Float, double>;
  registry.add(withBranchlessForm<double>(
      scalar({symbol},
             [](double left, double right) { return checkedFloating<Operation>(left, right); }),
      [](double left, double right) {
        const double result = Operation()(left, right);
        return Flagged<double>{result, !(std::abs(result) <= std::numeric_limits<double>::max())};
      }));
  define(registry, {symbol}, [](Real left, Real right) {
    const double exact = checkedFloating<Operation>(left.value, right.value);
    if (std::isinf(static_cast<float>(exact)) && !std::isinf(exact)) failOutOfRange("real");
    return Real{static_cast<float>(exact)};
  });
}

}  // namespace

void addArithmetic(FunctionRegistry& registry) {
  NarrowInteger<int32_t>::addOperators(registry);
  NarrowInteger<std::int16_t>::addOperators(registry);
  for (const char* symbol : {"+", "-", "*", "ABS"})
    registry.share(symbol, {TypeId::BigInt, TypeId::Decimal});
  for (const char* symbol : {"/", "%", "MOD"}) registry.share(symbol, {TypeId::BigInt});
  registry.share("ABS", {TypeId::Double});
  addBitOperators<TypeId::Integer, int32_t>(registry);
  addBitOperators<TypeId::SmallInt, std::int16_t>(registry);
  addBitOperators<TypeId::BigInt, int64_t>(registry);

  addFloating<std::plus<>>(registry, "+");
  addFloating<std::minus<>>(registry, "-");
  addFloating<std::multiplies<>>(registry, "*");
  addFloating<std::divides<>>(registry, "/");
  define(registry,
         {.name = "-", .resultType = [](TypeList types) { return DataType(types[0].id); }},
         [](double value) { return -value; });
  define(
      registry, {"@"}, [](double value) { return std::abs(value); },
      [](const Decimal& value) { return value.unscaled() < 0 ? decimal::negate(value) : value; });

  using Number = const Decimal&;
  define(registry, {"/"}, [](Number left, Number right) { return dividedNumeric(left, right); });
  for (const char* name : {"%", "MOD"})
    define(registry, {name},
           [](Number left, Number right) { return numericRemainder(left, right); });
  define(registry, {"DIV", "The whole part of a quotient."},
         [](Number left, Number right) { return quotientOf(left, right, 0, /*rounds=*/false); });
  define(
      registry, {std::string(operators::mean)},
      [](Number sum, int64_t count) { return dividedNumeric(sum, Decimal(count)); },
      [](Tagged<TypeId::BigInt, int64_t> sum, int64_t count) {
        return dividedNumeric(Decimal(sum.value), Decimal(count));
      },
      [](double sum, int64_t count) { return sum / static_cast<double>(count); },
      [](const Interval& sum, int64_t count) {
        return intervals::scaled(sum, 1, static_cast<double>(count));
      });
}

}  // namespace bennu::postgres
