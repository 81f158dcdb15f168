#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/common/error.h"
#include "base/types/decimal_math.h"

namespace bennu {
namespace {

// The test oracle, which does schoolbook arithmetic on the digits of non-negative numbers.
struct Digits {
  std::vector<int> digits;  // The least significant digit comes first.
  int scale = 0;

  explicit Digits(const Decimal& value) : scale(value.scale()) {
    for (Int128 rest = value.unscaled(); rest > 0; rest /= 10)
      digits.push_back(static_cast<int>(rest % 10));
  }

  void padTo(int wanted) {
    digits.insert(digits.begin(), std::max(wanted - scale, 0), 0);
    scale = std::max(scale, wanted);
  }

  // Propagates the carries and formats the number. Rounding to 38 digits is left to the parser.
  [[nodiscard]] std::string text() const {
    std::string reversed;
    int carry = 0;
    for (std::size_t i = 0; i < digits.size() || carry > 0; ++i) {
      carry += i < digits.size() ? digits[i] : 0;
      reversed.push_back(static_cast<char>('0' + carry % 10));
      carry /= 10;
    }
    return "0" + std::string(reversed.rbegin(), reversed.rend()) + "e-" + std::to_string(scale);
  }
};

std::string sumText(Digits left, Digits right) {
  left.padTo(right.scale);
  right.padTo(left.scale);
  left.digits.resize(std::max(left.digits.size(), right.digits.size()));
  for (std::size_t i = 0; i < right.digits.size(); ++i) left.digits[i] += right.digits[i];
  return left.text();
}

std::string productText(const Digits& left, const Digits& right) {
  Digits product(Decimal(0, left.scale + right.scale));
  product.digits.resize(left.digits.size() + right.digits.size());
  for (std::size_t i = 0; i < left.digits.size(); ++i) {
    for (std::size_t j = 0; j < right.digits.size(); ++j) {
      product.digits[i + j] += left.digits[i] * right.digits[j];
    }
  }
  return product.text();
}

Decimal randomDecimal(std::mt19937_64& random) {
  const Int128 limit = decimal::powersOfTen[random() % 39];
  const auto any = static_cast<Int128>(((UInt128{random()} << 64) | random()) >> 1);
  return Decimal(random() % 8 == 0 ? limit - 1 : any % limit, static_cast<int>(random() % 45));
}

// Returns the result of `compute`, or nothing if it has too many digits before the decimal point.
template <typename Compute>
std::optional<Decimal> attempt(const Compute& compute) {
  try {
    return compute();
  } catch (const SQLException& error) {
    EXPECT_TRUE(hasCode(error, ErrorCode::ValueTooLarge));
    return std::nullopt;
  }
}

TEST(Decimal, SumsAndProductsAreThoseOfSchoolbookArithmetic) {
  for (std::uint64_t trial = 0; trial < 20'000; ++trial) {
    std::mt19937_64 random(trial);
    const Decimal left = randomDecimal(random);
    const Decimal right = randomDecimal(random);
    ASSERT_EQ(attempt([&] { return decimal::subtract(left, decimal::negate(right)); }),
              attempt([&] { return Decimal(sumText(Digits(left), Digits(right))); }))
        << left << " + " << right;
    ASSERT_EQ(attempt([&] { return decimal::multiply(left, right); }),
              attempt([&] { return Decimal(productText(Digits(left), Digits(right))); }))
        << left << " * " << right;
    const Decimal difference = decimal::subtract(left, right);
    ASSERT_EQ(left <=> right, difference <=> Decimal()) << left << " - " << right;
  }
}

TEST(Decimal, AQuotientTimesItsDivisorIsTheDividendTo17Digits) {
  for (std::uint64_t trial = 0; trial < 20'000; ++trial) {
    std::mt19937_64 random(trial);
    const Decimal dividend = randomDecimal(random);
    const Decimal divisor = randomDecimal(random);
    if (divisor == Decimal()) continue;
    const std::optional<Decimal> error = attempt([&] {
      return decimal::subtract(decimal::multiply(decimal::divide(dividend, divisor), divisor),
                               dividend);
    });
    if (!error) continue;
    const Decimal allowed = decimal::multiply(dividend, Decimal("1e-17"));
    ASSERT_TRUE(*error <= allowed && decimal::negate(*error) <= allowed)
        << dividend << " / " << divisor;
  }
}

TEST(Decimal, DividesToEighteenDecimalsAndRoundsHalfAwayFromZero) {
  EXPECT_EQ(decimal::divide(Decimal(2), Decimal(-3)).toString(), "-0.666666666666666667");
  EXPECT_EQ(decimal::divide(Decimal(200), Decimal(3)).toString(), "66.666666666666666667");
  EXPECT_EQ(decimal::divide(Decimal("7.00"), Decimal(2)).toString(), "3.5");
  EXPECT_EQ(decimal::round(Decimal("-2.345"), 2).toString(), "-2.35");
  EXPECT_EQ(decimal::round(Decimal("1250"), -2).toString(), "1300");
}

}  // namespace
}  // namespace bennu
