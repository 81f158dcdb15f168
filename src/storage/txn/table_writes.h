#pragma once

#include <forward_list>
#include <memory>

#include "storage/index/index_overlays.h"
#include "storage/txn/bulk_rows.h"
#include "storage/write_set/pending_writes.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {

// A transaction's writes to one table.
//
// Only rows are kept. Index entries are derived at commit. They are derived earlier only if the
// transaction reads through an index, so that it sees the same rows as a table scan would.
class TableWrites {
 public:
  // `space` must outlive this object.
  explicit TableWrites(const SpillSpace& space) : overlays_(space) {}

  // Discards all the writes, and prepares this object for writes to `table`.
  void reset(TablePtr table) noexcept;

  // Returns the definition that the rows were last written under.
  [[nodiscard]] const Table& table() const { return *table_; }
  void redefine(TablePtr table) { table_ = std::move(table); }
  // Throws Conflict if DDL has changed how the table's rows are encoded since they were written.
  void requireCompatible(const Table& now) const;

  [[nodiscard]] bool empty() const { return rows_.empty() && !bulk_; }
  [[nodiscard]] PendingWrites& rows() { return rows_; }
  [[nodiscard]] IndexOverlays& overlays() { return overlays_; }
  [[nodiscard]] std::size_t bytesHeld() const { return rows_.bytesHeld() + ruleBytes_; }

  // Returns the rows for a bulk commit, which nothing can read before the commit, or null.
  [[nodiscard]] BulkRows* bulk() const { return bulk_.get(); }
  BulkRows& startBulk(const ExternalSort::Resources& resources);

  // Notes that some rows were written without being locked, which the commit must then do.
  void noteUnlockedRows() { hasUnlockedRows_ = true; }
  [[nodiscard]] bool hasUnlockedRows() const { return hasUnlockedRows_; }

  // These work like the functions of PendingWrites.
  void markAt(std::size_t depth) { rows_.markAt(depth, overlays_.position()); }
  void rollBackTo(std::size_t depth);
  void spill(const std::filesystem::path& directory, PendingWrites::Resolver resolve);

  // Keeps a rule, with a copy of the current execution's values, alive for the UpsertSteps that
  // point to it. The result is valid until the next spill.
  [[nodiscard]] const RuleUse& keep(std::shared_ptr<UpsertRule> rule, const RunValues& run);
  // Notes that a query reads the table. Once a query may have seen the result of ON DUPLICATE KEY,
  // the commit must not change that result by replaying it.
  void noteQuery() { hasQueriedRules_ |= !rules_.empty(); }
  [[nodiscard]] bool hasQueriedRules() const { return hasQueriedRules_; }

 private:
  void forgetRules() noexcept;

  TablePtr table_;
  PendingWrites rows_;
  IndexOverlays overlays_;
  std::unique_ptr<BulkRows> bulk_;
  bool hasUnlockedRows_ = false;
  std::size_t ruleBytes_ = 0;
  std::forward_list<RuleUse> rules_;
  bool hasQueriedRules_ = false;
};

// Returns whether the stored form of every value of `from` is also that of the same value of `to`.
[[nodiscard]] bool keepsEncoding(const DataType& from, const DataType& to);

}  // namespace bennu
