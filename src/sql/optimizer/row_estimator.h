#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/types/vector_loops.h"
#include "sql/logical/logical.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The estimated size of a table at the time when a plan was made for it.
struct AssumedSize {
  TablePtr table;
  double rows = 0;
};

// Estimates how many rows a logical tree produces, from the sizes, keys and statistics of its
// tables. Conditions on a single table are tried on its sample. Others are taken to be independent.
class RowEstimator {
 public:
  // Describes the column that a slot comes from.
  struct ColumnEstimate {
    double sourceRows = 1;  // The rows of its source, before any filter.
    std::optional<double> distinct;
    // These are set if the source is a table.
    const logical::Get* get = nullptr;
    ColumnId column = 0;
    const ColumnStatistics* statistics = nullptr;
    bool isSealed = false;
    // The rows of the sample that pass the table's filter, or null for all of them.
    const std::vector<RowIndex>* passing = nullptr;
    double filterSelectivity = 1;
  };

  using Inputs = std::span<const logical::NodePtr>;

  explicit RowEstimator(const CatalogVersion& version) : version_(version) {}

  // Returns the estimated number of rows, which is at least 1.
  [[nodiscard]] double rowsOf(const logical::NodePtr& node);
  // Makes rowsOf() return an estimate that the caller has worked out.
  void setRows(const logical::NodePtr& node, double rows) { rows_[node] = rows; }
  [[nodiscard]] ColumnEstimate estimateColumn(const logical::NodePtr& node, SlotId slot);
  // Returns the number of distinct combinations of `keys` among `rows` of the rows of `input`.
  [[nodiscard]] double groupsOf(std::span<const Computed> keys, const logical::NodePtr& input,
                                double rows);

  // Returns the fraction of rows, or of joined pairs, that pass a predicate over the slots of
  // `inputs`.
  [[nodiscard]] double selectivityOf(const Expr& term, Inputs inputs);
  // Does the same for equalities that each relate `one` and `other`. They are seldom independent,
  // because together they often make up a key.
  [[nodiscard]] double selectivityOfKeys(std::span<const ExprPtr> equalities,
                                         const logical::NodePtr& one,
                                         const logical::NodePtr& other);

  // Returns the table sizes that the estimates so far have relied on.
  [[nodiscard]] std::vector<AssumedSize> assumedSizes() const;

 private:
  struct TableEntry {
    AssumedSize size;
    std::shared_ptr<TableStatistics> statistics;
  };

  struct TableFilter {
    double selectivity = 1;
    std::optional<std::vector<RowIndex>> passing;
  };

  [[nodiscard]] double estimate(const logical::NodePtr& node);
  [[nodiscard]] double estimate(const logical::Join& join);
  [[nodiscard]] const TableEntry& entryOf(const TablePtr& table);
  [[nodiscard]] const TableFilter& tableFilterOf(const logical::NodePtr& filter);
  [[nodiscard]] ColumnEstimate estimateColumn(const logical::Get& get, SlotId slot, double rows);
  [[nodiscard]] ColumnEstimate estimateColumn(const Expr& value, Inputs inputs);
  [[nodiscard]] std::optional<double> distinctByKeys(const Table& table, ColumnId column,
                                                     double rows) const;
  [[nodiscard]] double selectivityOfEquality(const Expr& term, Inputs inputs);

  const CatalogVersion& version_;
  std::map<logical::NodePtr, double> rows_;
  std::map<logical::NodePtr, TableFilter> tableFilters_;
  std::map<TableId, TableEntry> tables_;
};

}  // namespace bennu
