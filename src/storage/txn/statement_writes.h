#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "base/common/cancellation.h"
#include "storage/constraints/row_constraints.h"
#include "storage/txn/transaction.h"

namespace bennu {

// One statement's writes to one table. They join the transaction only if keep() is reached, so a
// statement that fails leaves nothing.
//
// Stage every row, call the one check that fits the statement, and then keep().
class StatementWrites {
 public:
  // Gets each row as it was written, or as it was before its deletion, in the order of staging.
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

  // For Upserts: each row, merged with what is there, must have the required columns.
  void checkUpserts(const RowVisitor& visit);
  // In place of that, for Upserts that have a rule: it keeps what the rule makes of each, and
  // returns how many it drops. `visitUnwritten` gets the rows that stay as they were. If it is
  // given, the caller has seen the outcome, which can then not be worked out again at commit.
  std::int64_t applyRule(const RuleUse& use, const RowVisitor& visit,
                         const RowVisitor& visitUnwritten);
  // For Replaces: no key may be there already, or come twice.
  void checkInserts(const RowVisitor& visit);
  // For Upserts and Deletes of rows that were read: the commit fails if one of them changes.
  void checkChanges(const RowVisitor& visit);
  // For pairs of a Delete and an Upsert, each of which moves a row to a new key. The keys that the
  // statement gives up are free for it to take.
  void checkMoves(const RowVisitor& visit);

  // For a bulk commit, which makes those checks that need all the rows, these stand in for the
  // above. Each is followed by moveTo(), and then more rows may be staged.
  void prepareBulkInserts();
  void prepareBulkMoves();
  std::int64_t prepareBulkVersions(const RuleUse& use);
  void moveTo(BulkCommit& bulk);

  void keep() { isKept_ = true; }

 private:
  using Finder =
      std::function<void(PendingRow& row, std::string_view stored, std::string_view seen)>;

  // An expired row is not seen.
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
