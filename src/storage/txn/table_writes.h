#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <forward_list>
#include <map>
#include <string_view>
#include <vector>

#include "storage/scan/store_view.h"
#include "storage/table/catalog_version.h"
#include "storage/write_set/pending_writes.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {

// What a statement reads: an edition, and a snapshot unless it needs none.
struct ReadPoint {
  CatalogVersionPtr version;
  SnapshotPtr snapshot;
};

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

  // For a unique index, by its store: the key of the pending row that last took each value. That
  // row may since have given it up.
  [[nodiscard]] const absl::flat_hash_map<std::string, std::string>& uniqueOwners(StoreId index) {
    return uniqueOwners_[index];
  }
  void setUniqueOwner(StoreId index, const std::string& value, const std::string& key);

  // Keeps a rule, with a copy of its run's values, for the steps that point to it.
  [[nodiscard]] const RuleUse& keep(std::shared_ptr<UpsertRule> rule, const RunValues& run);
  // Once a query may have seen what ON DUPLICATE KEY gave, a commit must not make that something
  // else.
  void noteQuery() { hasQueriedRules_ |= !rules_.empty(); }
  [[nodiscard]] bool hasQueriedRules() const { return hasQueriedRules_; }

 private:
  // An index's entries for the pending rows. They depend on the stored rows, so they hold for one
  // state of the database only. Until that changes they are kept up a row at a time.
  struct IndexOverlay {
    std::uint64_t sequence = 0;
    std::uint64_t catalogVersion = 0;
    PendingWrites entries;
    absl::flat_hash_map<std::string_view, std::string_view> entryKeyOfRow;
    std::vector<std::string_view> staleRows;
  };

  PendingView viewRows();
  static void refresh(IndexOverlay& overlay, const Table& table, const Index& index,
                      const StoreView& rows);

  TablePtr table_;
  PendingWrites rows_;
  std::map<StoreId, IndexOverlay> overlays_;
  std::map<StoreId, absl::flat_hash_map<std::string, std::string>> uniqueOwners_;
  std::size_t sideBytes_ = 0;  // Of the owners and the rules.
  std::forward_list<RuleUse> rules_;
  bool hasQueriedRules_ = false;
};

}  // namespace bennu
