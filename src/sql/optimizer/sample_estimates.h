// The estimates that come from trying conditions on the sample of a table.
#pragma once

#include <functional>
#include <vector>

#include "base/expr/expr.h"
#include "storage/columnar/table_statistics.h"

namespace bennu {

// Finds the rows of a table's sample that pass a series of conditions.
class SampleFilter {
 public:
  // `statisticsOf` returns the statistics of a slot of the table, or null if it has none.
  explicit SampleFilter(std::function<const ColumnStatistics*(SlotId)> statisticsOf)
      : statisticsOf_(std::move(statisticsOf)) {}

  // Returns false, and changes nothing, if the term cannot be evaluated before the statement runs.
  bool apply(const ExprPtr& term);

  // Returns the size of the sample, or zero if no term has been applied.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::vector<RowIndex>& passing() const { return passing_; }

 private:
  std::function<const ColumnStatistics*(SlotId)> statisticsOf_;
  std::size_t size_ = 0;
  std::vector<RowIndex> passing_;
};

// The fractions of a column's rows that lie within the range of another column.
struct Overlap {
  double ofAll = 1;
  double ofPassing = 1;  // Among the rows that pass the table's filter.
};

// Any argument may be null. The overlap is then taken to be complete, as it is unless both are
// integers.
[[nodiscard]] Overlap overlapOf(const ColumnStatistics* column,
                                const std::vector<RowIndex>* passing,
                                const ColumnStatistics* other);

// Returns whether a condition is made of constants, and is not TRUE.
[[nodiscard]] bool isKnownToFail(const Expr& condition);

}  // namespace bennu
