#include "sql/optimizer/sample_estimates.h"

#include <algorithm>

#include "base/common/error.h"
#include "base/expr/evaluator.h"
#include "base/types/integer_set.h"

namespace bennu {

bool SampleFilter::apply(const ExprPtr& term) {
  constexpr std::size_t maxNodes = 10'000;
  if (term->isFixed() || term->nodeCount > maxNodes || !dependsOnRowAlone(*term) ||
      !isRepeatable(*term) || term->as<expr::InRuntimeFilter>())
    return false;
  Batch batch;
  std::vector<SlotId> slots;
  bool isSampled = true;
  forEachColumn(*term, [&](const expr::Column& column) {
    if (std::ranges::count(slots, column.slot) > 0) return;
    const ColumnStatistics* statistics = statisticsOf_(column.slot);
    isSampled &= statistics != nullptr;
    if (!isSampled) return;
    slots.push_back(column.slot);
    batch.columns.push_back(statistics->sample.view());
    batch.size = statistics->sample.size();
  });
  if (!isSampled) return false;
  if (size_ > 0 && passing_.empty()) return true;

  try {
    const RunValues run;
    const std::unique_ptr<Evaluator> evaluator = Evaluator::compile(term, SlotLayout(slots), run);
    const Selection kept = evaluator->filter(batch, size_ == 0 ? allRows(batch.size) : passing_);
    passing_ = std::vector(kept.begin(), kept.end());
  } catch (const SQLException&) {
    return false;
  }
  size_ = batch.size;
  return true;
}

Overlap overlapOf(const ColumnStatistics* column, const std::vector<RowIndex>* passing,
                  const ColumnStatistics* other) {
  if (!column || !other || column->sample.physical() != Physical::Int64 ||
      other->sample.physical() != Physical::Int64)
    return {};
  const VectorBuffer& sample = column->sample;
  const IntegerRange range = rangeOf(other->sample, other->sample.size());
  // The share is smoothed towards `prior`, which decides if there are few rows.
  const auto shareOf = [&](Selection rows, double prior) {
    int present = 0;
    int within = 0;
    for (const RowIndex row : rows) {
      const std::int64_t value = sample.data<std::int64_t>()[row];
      present += !sample.isNull(row);
      within += !sample.isNull(row) && value >= range.least && value <= range.greatest;
    }
    return (within + prior) / (present + 1);
  };
  const double ofAll = shareOf(allRows(sample.size()), 1);
  // People seldom ask for rows that can match nothing.
  return {ofAll, passing ? shareOf(*passing, std::max(ofAll, 0.5)) : ofAll};
}

bool isKnownToFail(const Expr& condition) {
  if (condition.dependence != Dependence::Nothing || !isRepeatable(condition)) return false;
  try {
    return !evaluateOnce(std::make_shared<const Expr>(condition))
                .isIdenticalTo(Value::boolean(true));
  } catch (const SQLException&) {
    return false;
  }
}

}  // namespace bennu
