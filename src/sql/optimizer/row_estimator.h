#pragma once

#include <map>
#include <span>
#include <vector>

#include "sql/logical/logical.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The estimated size of a table at the time when a plan was made for it.
struct AssumedSize {
  TablePtr table;
  double rows = 0;
};

// Estimates how many rows a logical tree produces, from the sizes of its tables, their keys and
// their guideposts.
class RowEstimator {
 public:
  // Describes a column before any filter: the rows of its source, and its number of distinct values
  // if that is known.
  struct ColumnEstimate {
    double sourceRows = 1;
    std::optional<double> distinct;
  };

  explicit RowEstimator(const CatalogVersion& version) : version_(version) {}

  // Returns the estimated number of rows, which is at least 1.
  [[nodiscard]] double rowsOf(const logical::NodePtr& node);
  [[nodiscard]] ColumnEstimate estimateColumn(const logical::NodePtr& node, SlotId slot);
  // Returns the fraction of rows, or of joined pairs, that pass a predicate over the slots of
  // `inputs`.
  [[nodiscard]] double selectivityOf(const Expr& term, std::span<const logical::NodePtr> inputs);
  // Combines the selectivities of several join predicates. They are seldom independent, so the most
  // selective counts in full and each further one counts for less.
  [[nodiscard]] static double jointSelectivity(std::vector<double> selectivities);

  // Returns the table sizes that the estimates so far have relied on.
  [[nodiscard]] std::vector<AssumedSize> assumedSizes() const;

 private:
  [[nodiscard]] double estimate(const logical::Node& node);
  [[nodiscard]] double estimate(const logical::Join& join);
  [[nodiscard]] double estimate(const logical::Aggregate& aggregate);
  [[nodiscard]] ColumnEstimate estimateColumn(const Expr& value,
                                              std::span<const logical::NodePtr> inputs);
  [[nodiscard]] std::optional<double> distinctIn(const Table& table, ColumnId column,
                                                 double rows) const;

  const CatalogVersion& version_;
  std::map<logical::NodePtr, double> rows_;
  std::map<TableId, AssumedSize> tables_;
};

}  // namespace bennu
