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
// Only rows are kept. Index entries are derived at commit, and before that only if a query reads
// through an index, which then sees the pending rows just as the table does.
class TableWrites {
 public:
  // Starts over, for a table.
  void reset(TablePtr table);

  // As it was when it was first written.
  [[nodiscard]] const Table& table() const { return *table_; }
  [[nodiscard]] PendingWrites& rows() { return rows_; }
  [[nodiscard]] std::size_t bytesHeld() const;

  // The pending rows of one of the layouts of `table`, as it is at `point`.
  [[nodiscard]] PendingView view(const Table& table, const RowLayout& layout,
                                 const ReadPoint& point);

  [[nodiscard]] UniqueOwners& uniqueOwners() { return uniqueOwners_; }

  // Keeps a rule, with a copy of its run's values, for the steps that point to it.
  [[nodiscard]] const RuleUse& keep(std::shared_ptr<UpsertRule> rule, const RunValues& run);
  // Once a query may have seen what ON DUPLICATE KEY gave, a commit must not make that something
  // else.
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
