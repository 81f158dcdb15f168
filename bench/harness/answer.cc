#include "harness/answer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <stdexcept>

namespace bench {
namespace {

constexpr double tolerance = 2e-6;

std::optional<double> parseNumber(const std::string& text) {
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

bool sameCell(const std::string& left, const std::string& right) {
  if (left == right) return true;
  const std::optional<double> leftNumber = parseNumber(left);
  const std::optional<double> rightNumber = parseNumber(right);
  return leftNumber && rightNumber &&
         std::abs(*leftNumber - *rightNumber) <= std::max(tolerance, std::abs(*leftNumber) * 1e-12);
}

}  // namespace

void requireSameAnswer(std::string_view leftName, Answer left, std::string_view rightName,
                       Answer right) {
  if (left.size() != right.size()) {
    throw std::runtime_error(fmt::format("WRONG ANSWER: {} has {} rows, but {} has {}.", leftName,
                                         left.size(), rightName, right.size()));
  }
  std::ranges::sort(left);
  std::ranges::sort(right);
  for (std::size_t row = 0; row < left.size(); ++row) {
    if (std::ranges::equal(left[row], right[row], sameCell)) continue;
    throw std::runtime_error(fmt::format("WRONG ANSWER: {} has ({}) where {} has ({}).", leftName,
                                         fmt::join(left[row], ", "), rightName,
                                         fmt::join(right[row], ", ")));
  }
}

}  // namespace bench
