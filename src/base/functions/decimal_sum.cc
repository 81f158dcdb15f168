#include "base/functions/decimal_sum.h"

#include <algorithm>
#include <vector>

#include "base/types/decimal_math.h"
#include "base/types/narrow_decimals.h"

namespace bennu {
namespace {

// Narrow decimals at the scale of the first batch are summed as 128-bit integers, which cannot
// overflow. Any others are summed apart, and the two sums are added at the end.
class DecimalSum final : public Accumulator {
 public:
  explicit DecimalSum(bool isMean) : isMean_(isMean) {}

  void grow(std::size_t groups) override { narrow_.resize(groups); }

  void add(std::span<const Vector> arguments, std::span<const RowIndex> groups) override {
    const Vector column = arguments[0];
    BatchArray<std::int64_t> scratch;
    const std::int64_t* digits = digitsOf(column, groups.size(), scratch);
    NarrowTotal* totals = narrow_.data();
    if (digits && !column.nulls) {
      for (std::size_t row = 0; row < groups.size(); ++row) totals[groups[row]].add(digits[row], 1);
      return;
    }
    for (std::size_t row = 0; row < groups.size(); ++row) {
      if (column.isNull(row)) continue;
      digits ? totals[groups[row]].add(digits[row], 1)
             : addWide(groups[row], column.at<Decimal>(row), 1);
    }
  }

  void addToGroup(std::span<const Vector> arguments, std::size_t count, RowIndex group) override {
    const Vector column = arguments[0];
    BatchArray<std::int64_t> scratch;
    const std::int64_t* digits = digitsOf(column, count, scratch);
    if (digits && !column.nulls)
      return narrow_[group].add(sumOf({digits, count}), static_cast<std::int64_t>(count));
    NarrowTotal total = narrow_[group];
    for (std::size_t row = 0; row < count; ++row) {
      if (column.isNull(row)) continue;
      digits ? total.add(digits[row], 1) : addWide(group, column.at<Decimal>(row), 1);
    }
    narrow_[group] = total;
  }

  void merge(const Accumulator& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to) override {
    const auto& source = static_cast<const DecimalSum&>(other);
    if (!scale_) scale_ = source.scale_;
    if (source.wide_.empty() && scale_ == source.scale_) {
      for (std::size_t i = 0; i < from.size(); ++i)
        narrow_[to[i]].add(source.narrow_[from[i]].sum, source.narrow_[from[i]].count);
      return;
    }
    for (std::size_t i = 0; i < from.size(); ++i) {
      const NarrowTotal total = source.narrow_[from[i]];
      const WideTotal wide = source.wideTotalOf(from[i]);
      if (wide.count > 0) addWide(to[i], wide.sum, wide.count);
      if (total.count == 0) continue;
      scale_ == source.scale_ ? narrow_[to[i]].add(total.sum, total.count)
                              : addWide(to[i], Decimal(total.sum, *source.scale_), total.count);
    }
  }

  void finish(std::size_t first, std::size_t count, VectorBuffer& out) override {
    out.reset(count);
    if (finishNarrow(first, out)) return;
    for (std::size_t row = 0; row < count; ++row) {
      const NarrowTotal& narrow = narrow_[first + row];
      WideTotal total = wideTotalOf(first + row);
      if (narrow.count > 0) {
        const Decimal sum(narrow.sum, *scale_);
        total = {total.count > 0 ? decimal::add(total.sum, sum) : sum, total.count + narrow.count};
      }
      total.count == 0
          ? out.setNull(row)
          : out.set(row, isMean_ ? decimal::divide(total.sum, Decimal(total.count)) : total.sum);
    }
  }

  [[nodiscard]] std::size_t bytesHeld() const override {
    return narrow_.capacity() * sizeof(NarrowTotal) + wide_.capacity() * sizeof(WideTotal);
  }

 private:
  struct NarrowTotal {
    [[gnu::packed, gnu::aligned(8)]] Int128 sum = 0;
    std::int64_t count = 0;

    void add(Int128 digits, std::int64_t values) {
      sum += digits;
      count += values;
    }
  };

  struct WideTotal {
    Decimal sum;
    std::int64_t count = 0;
  };

  // Returns the digits of each row, or null if the rows cannot join the narrow totals.
  const std::int64_t* digitsOf(const Vector& column, std::size_t count,
                               BatchArray<std::int64_t>& scratch) {
    const std::optional<NarrowDecimals> numbers =
        count > 0 ? narrowed(column, count, scratch) : std::nullopt;
    if (!numbers) return nullptr;
    const auto isPresent = [&](RowIndex row) { return !column.isNull(row); };
    if (!scale_ && std::ranges::any_of(allRows(count), isPresent)) scale_ = numbers->scale;
    return scale_ == numbers->scale ? flatValues(numbers->unscaled, count, scratch) : nullptr;
  }

  // Returns false, and writes nothing that matters, unless all the sums are narrow decimals.
  bool finishNarrow(std::size_t first, VectorBuffer& out) const {
    if (isMean_ || !wide_.empty() || !scale_) return false;
    const std::span totals = std::span(narrow_).subspan(first, out.size());
    std::int64_t* digits = out.unscaled();
    for (std::size_t row = 0; row < totals.size(); ++row) {
      digits[row] = static_cast<std::int64_t>(totals[row].sum);
      if (digits[row] != totals[row].sum) return false;
    }
    out.widen(*scale_);
    for (std::size_t row = 0; row < totals.size(); ++row) {
      if (totals[row].count == 0) out.nullFlags()[row] = 1;
    }
    return true;
  }

  void addWide(RowIndex group, const Decimal& sum, std::int64_t count) {
    if (wide_.size() <= group) wide_.resize(narrow_.size());
    wide_[group] = {decimal::add(wide_[group].sum, sum), wide_[group].count + count};
  }

  [[nodiscard]] WideTotal wideTotalOf(std::size_t group) const {
    return group < wide_.size() ? wide_[group] : WideTotal();
  }

  bool isMean_;
  std::optional<int> scale_;
  std::vector<NarrowTotal> narrow_;
  std::vector<WideTotal> wide_;  // This is empty until it is needed.
};

}  // namespace

std::unique_ptr<Accumulator> makeDecimalSum(bool isMean) {
  return std::make_unique<DecimalSum>(isMean);
}

}  // namespace bennu
