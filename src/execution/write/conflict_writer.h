#pragma once

#include <optional>
#include <string>

#include "sql/logical/logical.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/dml/conflict_finder.h"
#include "storage/dml/statement_writes.h"

namespace bennu {

// Writes the rows of one execution of an INSERT ... ON CONFLICT. It takes them one at a time,
// because each may conflict with the one before.
class ConflictWriter {
 public:
  // The arguments must outlive the writer.
  ConflictWriter(const WriteTarget& target, const RunValues& run, Transaction& transaction,
                 const ReadPoint& point, StatementWrites& writes);

  // Inserts the row, or applies the clause to the row that it conflicts with. Returns whether
  // anything was written.
  bool write(const RowImage& proposed);

 private:
  void requireNotYetWritten(std::string_view key) const;
  bool update(const RowImage& existing, const RowImage& proposed);

  const Table& table_;
  const OnConflict& clause_;
  const RunValues& run_;
  Transaction& transaction_;
  const ReadPoint& point_;
  StatementWrites& writes_;
  RowConstraints constraints_;
  ConflictFinder finder_;
  PendingView pendingAtStart_;

  RowDecoder existing_;
  RowDecoder proposed_;
  // These are compiled when a row first conflicts.
  std::unique_ptr<Evaluator> condition_;
  std::optional<EvaluatorList> values_;
  RowKeyBuilder key_;
  std::string value_;
};

}  // namespace bennu
