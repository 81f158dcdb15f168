// Covariance, correlation and linear regression.
#include <cmath>

#include "base/functions/registry.h"
#include "base/functions/row_accumulator.h"
#include "base/types/vector_buffer.h"

namespace bennu {
namespace {

// The moments of pairs (y, x), which are updated by Welford's method.
struct Moments {
  void include(const Moments& other) {
    if (other.count == 0) return;
    const double gapX = other.meanX - meanX;
    const double gapY = other.meanY - meanY;
    const double share = other.count / (count + other.count);
    xx += other.xx + gapX * gapX * count * share;
    yy += other.yy + gapY * gapY * count * share;
    xy += other.xy + gapX * gapY * count * share;
    meanX += gapX * share;
    meanY += gapY * share;
    count += other.count;
  }

  double count = 0;
  double meanY = 0;
  double meanX = 0;
  double xx = 0;
  double yy = 0;
  double xy = 0;
};

using Statistic = std::optional<double> (*)(const Moments& moments);

std::optional<double> quotient(double dividend, double divisor) {
  return divisor == 0 ? std::nullopt : std::optional(dividend / divisor);
}

class MomentsAccumulator final : public RowAccumulator<MomentsAccumulator, Moments> {
 public:
  explicit MomentsAccumulator(Statistic statistic) : statistic_(statistic) {}

 private:
  friend RowAccumulator;

  static void addRow(std::span<const Vector> arguments, std::size_t row, Moments& moments) {
    if (!arguments[0].isNull(row) && !arguments[1].isNull(row))
      moments.include({1, arguments[0].at<double>(row), arguments[1].at<double>(row)});
  }

  static void mergeGroup(Moments from, Moments& into) { into.include(from); }

  void finishGroup(const Moments& moments, VectorBuffer& out, std::size_t row) const {
    const std::optional<double> result = moments.count > 0 ? statistic_(moments) : std::nullopt;
    result ? out.set(row, *result) : out.setNull(row);
  }

  Statistic statistic_;
};

}  // namespace

void addRegressionAggregates(FunctionRegistry& registry) {
  const auto add = [&](const char* name, const char* summary, Statistic statistic) {
    const auto implement = [statistic](TypeList /*types*/) {
      return std::optional(AggregateImplementation{
          TypeId::Double, [statistic] { return std::make_unique<MomentsAccumulator>(statistic); }});
    };
    registry.add(AggregateFunction{.name = name,
                                   .summary = summary,
                                   .argumentCount = 2,
                                   .parameters = {TypeId::Double, TypeId::Double},
                                   .implement = implement});
  };
  using Of = const Moments&;
  add("CORR", "The correlation of two numbers.",
      [](Of pairs) { return quotient(pairs.xy, std::sqrt(pairs.xx * pairs.yy)); });
  add("COVAR_POP", "The covariance of two numbers in a population.",
      [](Of pairs) { return quotient(pairs.xy, pairs.count); });
  add("COVAR_SAMP", "The covariance of two numbers in a sample.",
      [](Of pairs) { return quotient(pairs.xy, pairs.count - 1); });
  add("REGR_SLOPE", "The slope of the least-squares line through pairs (y, x).",
      [](Of pairs) { return quotient(pairs.xy, pairs.xx); });
  add("REGR_INTERCEPT", "Where that line meets the y axis.",
      [](Of pairs) { return quotient(pairs.meanY * pairs.xx - pairs.meanX * pairs.xy, pairs.xx); });
}

}  // namespace bennu
