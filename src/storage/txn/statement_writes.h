#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/constraints/row_constraints.h"
#include "storage/txn/transaction.h"

namespace bennu {

// One statement's writes to one table. They join the transaction only if keep() is called, so a
// statement that fails leaves nothing behind.
//
// Stage every row, call the one check that fits the statement, and then call keep().
class StatementWrites {
 public:
  // Receives each row as it was written, or as it was before its deletion, in the order of staging.
  using RowVisitor = std::function<void(std::string_view key, std::string_view value)>;

  // `before` is the table as the statement sees it. Only a statement of plain upserts, which reads
  // nothing and needs no check, may leave it out.
  StatementWrites(Transaction& transaction, const TablePtr& table, StoreView before,
                  std::int64_t now, const Cancellation& cancellation);
  StatementWrites(const StatementWrites&) = delete;
  StatementWrites& operator=(const StatementWrites&) = delete;
  ~StatementWrites();

  // Copies a row. Throws if RowConstraints::checkWrite() rejects it.
  void stage(WriteKind kind, std::string_view key, std::string_view value);

  [[nodiscard]] std::span<PendingRow> staged() const;

  // Checks Upserts: each row, merged with the existing row, must have the required columns.
  void checkUpserts(const RowVisitor& visit);
  // Replaces checkUpserts() for Upserts that have an UpsertRule. It stages the rule's result for
  // each row, and returns the number of rows that the rule drops. `visitUnwritten` receives the
  // rows that stay unchanged. If `visitUnwritten` is set, the caller has seen the outcome, so the
  // upserts cannot be replayed at commit.
  std::int64_t applyRule(const RuleUse& use, const RowVisitor& visit,
                         const RowVisitor& visitUnwritten);
  // Checks Replaces: no key may already exist, or be staged twice.
  void checkInserts(const RowVisitor& visit);
  // Handles Upserts and Deletes of rows that the statement has read. It makes the commit fail if
  // one of those rows changes in the meantime.
  void checkChanges(const RowVisitor& visit);
  // Checks pairs of a Delete and an Upsert, where each pair moves a row to a new key. The statement
  // may reuse the keys that it frees.
  void checkMoves(const RowVisitor& visit);

  // The prepareBulk functions replace the checks above for a bulk commit, which itself makes the
  // checks that need all the rows. Follow each call with moveTo(), after which more rows may be
  // staged.
  void prepareBulkInserts();
  void prepareBulkMoves();
  std::int64_t prepareBulkRowTsUpserts(const RuleUse& use);
  void moveTo(BulkCommit& bulk);

  void keep() { isKept_ = true; }

 private:
  using Finder =
      std::function<void(PendingRow& row, std::string_view stored, std::string_view seen)>;

  // Looks up the key of each row in `before_`, and calls `found`. `seen` is empty if the existing
  // row has expired.
  void findEach(std::span<PendingRow> rows, const Finder& found);
  std::span<PendingRow> completeMoves();
  void requireUnchanged(PendingRow& row, std::string_view stored);

  Transaction& transaction_;
  const Table& table_;
  StoreView before_;
  TtlCheck ttlCheck_;
  RowConstraints constraints_;
  const Cancellation& cancellation_;
  PendingWrites& writes_;
  PendingWrites::Savepoint start_;
  bool isKept_ = false;
};

}  // namespace bennu
