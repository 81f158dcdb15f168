#include "base/types/narrow_decimals.h"

#include <algorithm>

#include "base/types/decimal_math.h"

namespace bennu {
namespace {

using Scratch = BatchArray<std::int64_t>;

// Returns a view of `scratch`, which has a value for each row of `rows`, or one if that is
// constant.
Vector viewOf(const Scratch& scratch, const Vector& rows) {
  return {.values = scratch.data(),
          .indexes = rows.isConstant() ? rows.indexes : identityIndexes.data()};
}

bool rescale(NarrowDecimals& numbers, int scale, std::size_t count, Scratch& scratch) {
  constexpr int maxDigits = 18;
  if (numbers.scale == scale) return true;
  if (scale - numbers.scale > maxDigits) return false;
  if (numbers.unscaled.isConstant()) count = 1;
  const auto factor = static_cast<std::int64_t>(decimal::powersOfTen[scale - numbers.scale]);
  const std::int64_t* values = flatValues(numbers.unscaled, count, scratch);
  const IntegerRange range = rangeOf({values, count});
  if (range.greatest > INT64_MAX / factor || range.least < INT64_MIN / factor) return false;
  for (std::size_t row = 0; row < count; ++row) scratch[row] = values[row] * factor;
  numbers.unscaled = viewOf(scratch, numbers.unscaled);
  return true;
}

}  // namespace

std::optional<NarrowDecimals> narrowed(const Vector& decimals, std::size_t count,
                                       Scratch& scratch) {
  if (decimals.unscaled)
    return NarrowDecimals{{.values = decimals.unscaled, .indexes = decimals.indexes},
                          decimals.scale};
  if (decimals.isConstant()) count = 1;
  std::size_t first = 0;
  while (first + 1 < count && decimals.isNull(first)) ++first;
  const int scale = decimals.at<Decimal>(first).scale();
  bool isNarrow = scale >= 0;
  for (std::size_t row = 0; row < count; ++row) {
    const auto& value = decimals.at<Decimal>(row);
    scratch[row] = static_cast<std::int64_t>(value.unscaled());
    isNarrow &=
        (value.scale() == scale && value.unscaled() == scratch[row]) || decimals.isNull(row);
  }
  return isNarrow ? std::optional(NarrowDecimals{viewOf(scratch, decimals), scale}) : std::nullopt;
}

// NOLINTNEXTLINE(*-member-init): scratch space is left uninitialised.
AlignedDecimals::AlignedDecimals(const Vector& left, const Vector& right, std::size_t count) {
  std::optional<NarrowDecimals> one = narrowed(left, count, scratch_[0]);
  std::optional<NarrowDecimals> other = narrowed(right, count, scratch_[1]);
  if (!one || !other) return;
  scale_ = std::max(one->scale, other->scale);
  isNarrow_ =
      rescale(*one, scale_, count, scratch_[0]) && rescale(*other, scale_, count, scratch_[1]);
  operands_ = {one->unscaled, other->unscaled};
}

}  // namespace bennu
