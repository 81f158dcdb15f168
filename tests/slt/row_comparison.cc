#include "slt/row_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

namespace bennu::slt {
namespace {

constexpr double absoluteTolerance = 1e-4;
constexpr double relativeTolerance = 1e-6;

std::optional<double> parseFinite(std::string_view text) {
  double number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc() || end != last || !std::isfinite(number)) return std::nullopt;
  return number;
}

// Returns the canonical form of a number: both "-1.50" and "-0.15E1" become "-15e-1". Requires text
// that parseFinite() accepts.
std::string canonicalNumber(const std::string& text) {
  const std::size_t exponentAt = text.find_first_of("eE");
  int exponent = exponentAt == std::string::npos ? 0 : std::stoi(text.substr(exponentAt + 1));
  std::string digits = text.substr(0, exponentAt);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<int>(digits.size() - point);
  }
  digits.erase(0, digits.find_first_not_of("-0"));
  if (digits.empty()) return "0";
  for (; digits.back() == '0'; ++exponent) digits.pop_back();
  return fmt::format("{}{}e{}", text.starts_with('-') ? "-" : "", digits, exponent);
}

bool valuesMatch(char type, const std::string& expected, const std::string& actual) {
  if (expected == actual) return true;
  const std::optional<double> wanted = parseFinite(expected);
  const std::optional<double> found = parseFinite(actual);
  if (type == 'T' || !wanted || !found) return false;
  if (type == 'I') return canonicalNumber(expected) == canonicalNumber(actual);
  const double tolerance = std::max(absoluteTolerance, relativeTolerance * std::abs(*wanted));
  return std::abs(*wanted - *found) <= tolerance;
}

}  // namespace

bool rowsMatch(const ExpectRows& expected, const std::vector<Row>& actual) {
  const auto sameRow = [&](const Row& wanted, const Row& found) {
    for (std::size_t i = 0; i < expected.types.size(); ++i) {
      if (!valuesMatch(expected.types[i], wanted[i], found[i])) return false;
    }
    return true;
  };
  if (!expected.anyOrder) return std::ranges::equal(expected.rows, actual, sameRow);

  // Rows are matched in pairs instead of being sorted, because two ways of writing the same number
  // need not sort alike.
  std::vector<Row> unpaired = actual;
  for (const Row& wanted : expected.rows) {
    const auto partner =
        std::ranges::find_if(unpaired, [&](const Row& found) { return sameRow(wanted, found); });
    if (partner == unpaired.end()) return false;
    unpaired.erase(partner);
  }
  return unpaired.empty();
}

}  // namespace bennu::slt
