// The operators + - * / % on numbers and dates.
#include <algorithm>
#include <cmath>

#include "common/error.h"
#include "functions/registry.h"
#include "functions/typed_kernel.h"
#include "types/calendar.h"
#include "types/decimal_math.h"

namespace bennu {
namespace {

using std::int64_t;

[[noreturn]] void failOverflow(int64_t left, char operation, int64_t right) {
  fail(ErrorCode::Arithmetic, "{} {} {} does not fit in a BIGINT.", left, operation, right);
}

void requireDivisor(int64_t divisor) {
  if (divisor == 0) fail(ErrorCode::DivisionByZero, "Division by zero.");
}

int64_t subtractWhole(int64_t left, int64_t right) {
  int64_t difference = 0;
  if (__builtin_sub_overflow(left, right, &difference)) failOverflow(left, '-', right);
  return difference;
}

void addWholeOperators(FunctionRegistry& registry) {
  registry.add(scalar({"+"}, [](int64_t left, int64_t right) {
    int64_t sum = 0;
    if (__builtin_add_overflow(left, right, &sum)) failOverflow(left, '+', right);
    return sum;
  }));
  registry.add(
      scalar({"-"}, [](int64_t left, int64_t right) { return subtractWhole(left, right); }));
  registry.add(scalar({"-"}, [](int64_t value) { return subtractWhole(0, value); }));
  registry.add(scalar({"*"}, [](int64_t left, int64_t right) {
    int64_t product = 0;
    if (__builtin_mul_overflow(left, right, &product)) failOverflow(left, '*', right);
    return product;
  }));
  registry.add(scalar({"/"}, [](int64_t left, int64_t right) {
    requireDivisor(right);
    if (right == -1 && left == INT64_MIN) failOverflow(left, '/', right);
    return left / right;
  }));
  const auto remainder = [](int64_t left, int64_t right) {
    requireDivisor(right);
    return right == -1 ? 0 : left % right;
  };
  registry.add(scalar({"%"}, remainder));
  registry.add(scalar({"MOD", "The remainder, with the sign of the dividend."}, remainder));
}

// A result's scale is declared if those of both operands are.
template <typename Combine>
ResultTypeRule scaleRule(Combine combine) {
  return [combine](std::span<const DataType> operands) {
    const auto scaleOf = [](const DataType& type) { return type.isWhole() ? 0 : type.scale; };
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
  registry.add(scalar({.name = "+", .resultType = larger},
                      [](Operand left, Operand right) { return decimal::add(left, right); }));
  registry.add(scalar({.name = "-", .resultType = larger},
                      [](Operand left, Operand right) { return decimal::subtract(left, right); }));
  registry.add(scalar({.name = "-", .resultType = larger},
                      [](Operand value) { return decimal::negate(value); }));
  registry.add(scalar({.name = "*", .resultType = scaleRule(std::plus())},
                      [](Operand left, Operand right) { return decimal::multiply(left, right); }));
  registry.add(
      scalar({"/"}, [](Operand left, Operand right) { return decimal::divide(left, right); }));
}

template <typename Operation>
ScalarFunction doubleOperator(std::string name) {
  return scalar({std::move(name)}, [](double left, double right) {
    const bool isDefined = std::isfinite(left) && std::isfinite(right);
    return isDefined ? std::optional(Operation()(left, right)) : std::nullopt;
  });
}

void addDoubleOperators(FunctionRegistry& registry) {
  registry.add(doubleOperator<std::plus<>>("+"));
  registry.add(doubleOperator<std::minus<>>("-"));
  registry.add(doubleOperator<std::multiplies<>>("*"));
  registry.add(doubleOperator<std::divides<>>("/"));
  registry.add(scalar({"-"}, [](double value) { return -value; }));
}

// A number of days in smaller units, to the nearest one.
Int128 daysIn(int64_t unitsPerDay, int64_t days) { return Int128{days} * unitsPerDay; }

Int128 daysIn(int64_t unitsPerDay, const Decimal& days) {
  constexpr int mostDigits = 30;
  const std::optional<Decimal> units =
      decimal::fit(decimal::multiply(days, Decimal(unitsPerDay)), mostDigits, 0);
  return units ? units->unscaled() : decimal::powersOfTen[mostDigits];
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
  addWholeOperators(registry);
  addDecimalOperators(registry);
  addDoubleOperators(registry);
  addDateOperators(registry);
}

}  // namespace bennu
