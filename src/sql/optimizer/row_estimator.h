#pragma once

#include <map>
#include <span>
#include <vector>

#include "sql/logical/logical.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The size that a table had when a plan was made for it.
struct AssumedSize {
  TablePtr table;
  double rows = 0;
};

// Guesses how many rows a logical tree gives, from the sizes of its tables, their keys and their
// guideposts.
class RowEstimator {
 public:
  // The values of a column, before any filter.
  struct ColumnEstimate {
    double sourceRows = 1;
    std::optional<double> distinct;
  };

  explicit RowEstimator(const CatalogVersion& version) : version_(version) {}

  // At least 1.
  [[nodiscard]] double rowsOf(const logical::NodePtr& node);
  [[nodiscard]] ColumnEstimate estimateColumn(const logical::NodePtr& node, SlotId slot);
  // The share of rows, or of pairs, that pass a term over the slots of these nodes.
  [[nodiscard]] double selectivityOf(const Expr& term, std::span<const logical::NodePtr> inputs);
  // Of several terms, which in a join are seldom independent.
  [[nodiscard]] static double jointSelectivity(std::vector<double> selectivities);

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
