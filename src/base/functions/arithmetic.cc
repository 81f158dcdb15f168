// The operators + - * / % on numbers and dates.
#include <algorithm>
#include <bit>
#include <cmath>

#include "base/common/error.h"
#include "base/functions/decimal_kernels.h"
#include "base/functions/fast_paths.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using std::int64_t;

[[noreturn]] void failOverflow(int64_t left, char operation, int64_t right) {
  fail(ErrorCode::Arithmetic, "{} {} {} does not fit in a BIGINT.", left, operation, right);
}

void requireDivisor(int64_t divisor) {
  if (divisor == 0) fail(ErrorCode::DivisionByZero, "Division by zero.");
}

int64_t subtractIntegers(int64_t left, int64_t right) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(left, right, &difference)) failOverflow(left, '-', right);
  return difference;
}

int64_t addIntegers(int64_t left, int64_t right) {
  int64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) failOverflow(left, '+', right);
  return sum;
}

int64_t multiplyIntegers(int64_t left, int64_t right) {
  int64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) failOverflow(left, '*', right);
  return product;
}

int64_t divideIntegers(int64_t left, int64_t right) {
  requireDivisor(right);
  if (right == -1 && left == INT64_MIN) failOverflow(left, '/', right);
  return left / right;
}

int64_t integerRemainder(int64_t left, int64_t right) {
  requireDivisor(right);
  return right == -1 ? 0 : left % right;
}

// The functions below are the branchless fast paths. A sum has overflowed if its sign differs from
// the signs of both operands, and a difference has a similar test. The other operations set the
// overflow flag unless their operands fit in 32 bits, as nearly all operands do.

using Bits = std::uint64_t;

Flagged<int64_t> flaggedSum(int64_t left, int64_t right) {
  const auto sum = static_cast<int64_t>(static_cast<Bits>(left) + static_cast<Bits>(right));
  return {sum, static_cast<Bits>((left ^ sum) & (right ^ sum)) >> 63};
}

Flagged<int64_t> flaggedDifference(int64_t left, int64_t right) {
  const auto difference = static_cast<int64_t>(static_cast<Bits>(left) - static_cast<Bits>(right));
  return {difference, static_cast<Bits>((left ^ right) & (left ^ difference)) >> 63};
}

Bits bitsPast32(int64_t value) { return (static_cast<Bits>(value) + (Bits{1} << 31)) >> 32; }

Flagged<int64_t> flaggedProduct(int64_t left, int64_t right) {
  return {static_cast<int64_t>(static_cast<Bits>(left) * static_cast<Bits>(right)),
          bitsPast32(left) | bitsPast32(right)};
}

// A double is precise enough that truncating the quotient of two 32-bit integers is exact. A
// divisor below 1 sets the overflow flag.
Flagged<int64_t> flaggedQuotient(int64_t left, int64_t right) {
  const auto narrow = static_cast<std::int32_t>(right);
  const std::int32_t divisor = narrow > 0 ? narrow : 1;
  const double quotient = static_cast<double>(static_cast<std::int32_t>(left)) / divisor;
  return {static_cast<std::int32_t>(quotient),
          bitsPast32(left) | static_cast<Bits>(right ^ divisor)};
}

Flagged<int64_t> flaggedRemainder(int64_t left, int64_t right) {
  const Flagged<int64_t> quotient = flaggedQuotient(left, right);
  const Bits remainder =
      static_cast<Bits>(left) - static_cast<Bits>(quotient.value) * static_cast<Bits>(right);
  return {static_cast<int64_t>(remainder), quotient.overflow};
}

template <auto exact, auto fastPath>
ScalarFunction integerOperator(ScalarInfo info) {
  return withBranchlessForm<int64_t>(
      scalar(std::move(info), [](int64_t left, int64_t right) { return exact(left, right); }),
      [](int64_t left, int64_t right) { return fastPath(left, right); });
}

void addIntegerOperators(FunctionRegistry& registry) {
  registry.add(integerOperator<addIntegers, flaggedSum>({"+"}));
  registry.add(integerOperator<subtractIntegers, flaggedDifference>({"-"}));
  registry.add(scalar({"-"}, [](int64_t value) { return subtractIntegers(0, value); }));
  registry.add(integerOperator<multiplyIntegers, flaggedProduct>({"*"}));
  registry.add(integerOperator<divideIntegers, flaggedQuotient>({"/"}));
  registry.add(integerOperator<integerRemainder, flaggedRemainder>({"%"}));
  registry.add(integerOperator<integerRemainder, flaggedRemainder>(
      {"MOD", "The remainder, with the sign of the dividend."}));
}

// Returns a rule under which the result has a declared scale, computed by `combine`, if both
// operands have declared scales.
template <typename Combine>
ResultTypeRule scaleRule(Combine combine) {
  return [combine](std::span<const DataType> operands) {
    const auto scaleOf = [](const DataType& type) { return type.isIntegral() ? 0 : type.scale; };
    const int left = scaleOf(operands.front());
    const int right = scaleOf(operands.back());
    const bool isDeclared = left >= 0 && right >= 0 && combine(left, right) <= decimal::maxDigits;
    return isDeclared ? DataType::decimal(decimal::maxDigits, combine(left, right))
                      : DataType(TypeId::Decimal);
  };
}

void addDecimalOperators(FunctionRegistry& registry) {
  using Operand = const Decimal&;
  const ResultTypeRule larger =
      scaleRule([](int left, int right) { return std::max(left, right); });
  registry.add(
      withNarrowForm(scalar({.name = "+", .resultType = larger},
                            [](Operand left, Operand right) { return decimal::add(left, right); }),
                     DecimalOperation::Add));
  registry.add(withNarrowForm(
      scalar({.name = "-", .resultType = larger},
             [](Operand left, Operand right) { return decimal::subtract(left, right); }),
      DecimalOperation::Subtract));
  registry.add(scalar({.name = "-", .resultType = larger},
                      [](Operand value) { return decimal::negate(value); }));
  registry.add(withNarrowForm(
      scalar({.name = "*", .resultType = scaleRule(std::plus())},
             [](Operand left, Operand right) { return decimal::multiply(left, right); }),
      DecimalOperation::Multiply));
  registry.add(
      scalar({"/"}, [](Operand left, Operand right) { return decimal::divide(left, right); }));
}

// The operators follow IEEE 754, so they never fail, and Infinity and NaN are ordinary operands.
template <typename Operation>
ScalarFunction doubleOperator(std::string name) {
  return withBranchlessForm<double>(
      scalar({std::move(name)}, [](double left, double right) { return Operation()(left, right); }),
      [](double left, double right) { return Flagged<double>{Operation()(left, right), 0}; });
}

void addDoubleOperators(FunctionRegistry& registry) {
  registry.add(doubleOperator<std::plus<>>("+"));
  registry.add(doubleOperator<std::minus<>>("-"));
  registry.add(doubleOperator<std::multiplies<>>("*"));
  registry.add(doubleOperator<std::divides<>>("/"));
  registry.add(scalar({"-"}, [](double value) { return -value; }));
}

// Converts a number of days to a smaller unit, rounding to the nearest unit.
Int128 daysIn(int64_t unitsPerDay, int64_t days) { return Int128{days} * unitsPerDay; }

Int128 daysIn(int64_t unitsPerDay, const Decimal& days) {
  constexpr int maxDigits = 30;
  const std::optional<Decimal> units =
      decimal::fit(decimal::multiply(days, Decimal(unitsPerDay)), maxDigits, 0);
  return units ? units->unscaled() : decimal::powersOfTen[maxDigits];
}

Int128 daysIn(int64_t unitsPerDay, double days) {
  return daysIn(unitsPerDay, decimal::withinLimits(decimal::fromFloating(days)));
}

constexpr int64_t nanosPerDay = calendar::millisPerDay * calendar::nanosPerMilli;

template <typename Days>
Date shifted(Date date, int direction, const Days& days) {
  const Int128 millis =
      date.time_since_epoch().count() + direction * daysIn(calendar::millisPerDay, days);
  return Date(std::chrono::milliseconds(calendar::checkedMillis(millis)));
}

template <typename Days>
Timestamp shifted(const Timestamp& instant, int direction, const Days& days) {
  return calendar::fromNanos(calendar::toNanos(instant) + direction * daysIn(nanosPerDay, days));
}

template <typename Instant, typename Days>
void addDayShifts(FunctionRegistry& registry) {
  registry.add(scalar({"+"}, [](Instant start, Days days) { return shifted(start, 1, days); }));
  registry.add(scalar({"+"}, [](Days days, Instant start) { return shifted(start, 1, days); }));
  registry.add(scalar({"-"}, [](Instant start, Days days) { return shifted(start, -1, days); }));
}

void addDateOperators(FunctionRegistry& registry) {
  addDayShifts<Date, int64_t>(registry);
  addDayShifts<Date, Decimal>(registry);
  addDayShifts<Date, double>(registry);
  addDayShifts<Timestamp, int64_t>(registry);
  addDayShifts<Timestamp, Decimal>(registry);
  addDayShifts<Timestamp, double>(registry);
  registry.add(scalar({"-"}, [](const Timestamp& later, const Timestamp& earlier) {
    const Decimal nanos(calendar::toNanos(later) - calendar::toNanos(earlier));
    return decimal::divide(nanos, Decimal(nanosPerDay));
  }));
}

}  // namespace

void addArithmeticOperators(FunctionRegistry& registry) {
  addIntegerOperators(registry);
  addDecimalOperators(registry);
  addDoubleOperators(registry);
  addDateOperators(registry);
}

}  // namespace bennu
