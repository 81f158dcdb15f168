#pragma once

#include <cstdint>
#include <forward_list>
#include <map>
#include <string_view>
#include <vector>

#include "storage/index/index_overlay.h"
#include "storage/index/statement_index_check.h"
#include "storage/scan/store_view.h"
#include "storage/table/catalog_version.h"
#include "storage/write_set/pending_writes.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {

// A transaction's writes to one table.
//
// Only rows are kept. Index entries are derived at commit. They are derived earlier only if a query
// reads through an index, so that the query sees the same pending rows as a table scan would.
class TableWrites {
 public:
  // Discards all the writes, and prepares this object for writes to `table`.
  void reset(TablePtr table);

  // Returns the table's definition as of the transaction's first write to it.
  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] PendingWrites& rows() { return rows_; }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Returns the pending rows or index entries for one layout of `table`. `table` is the definition
  // at `point`.
  [[nodiscard]] PendingView view(const Table& table, const RowLayout& layout,
                                 const ReadPoint& point);

  [[nodiscard]] UniqueOwners& uniqueOwners() { return uniqueOwners_; }

  // Keeps a rule, with a copy of the current execution's values, alive for the UpsertSteps that
  // point to it.
  [[nodiscard]] const RuleUse& keep(std::shared_ptr<UpsertRule> rule, const RunValues& run);
  // Notes that a query reads the table. Once a query may have seen the result of ON DUPLICATE KEY,
  // the commit must not change that result by replaying it.
  void noteQuery() { hasQueriedRules_ |= !rules_.empty(); }
  [[nodiscard]] bool hasQueriedRules() const { return hasQueriedRules_; }

 private:
  PendingView viewRows();

  TablePtr table_;
  PendingWrites rows_;
  std::map<StoreId, IndexOverlay> overlays_;
  UniqueOwners uniqueOwners_;
  std::size_t ruleBytes_ = 0;
  std::forward_list<RuleUse> rules_;
  bool hasQueriedRules_ = false;
};

}  // namespace bennu
