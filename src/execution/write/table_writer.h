#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"
#include "storage/codec/row_key.h"
#include "storage/txn/statement_writes.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {

// Runs an UPSERT, INSERT, UPDATE or DELETE. It encodes the rows of its source, and stages them in a
// transaction.
class TableWriter {
 public:
  // `source` is the plan that the rows come from. The arguments must outlive the writer.
  TableWriter(const WriteTarget& target, const plan::Node& source, ExecutionContext& context);

  // Returns whether the statement reads the table's existing rows, and so needs a snapshot.
  [[nodiscard]] bool readsTarget() const { return checksRows_ || checksIndexes_; }

  // Adds all the rows of `source` to `transaction`, or throws and adds none. `source` must be open.
  // The target table is read as of `point`. Returns the number of rows written, and fills
  // `returned` if the statement has a RETURNING clause.
  std::int64_t write(Operator& source, Transaction& transaction, const ReadPoint& point,
                     RowBuffer& returned);

 private:
  struct Input {
    std::size_t position;
    const Column* column;
  };

  void checkValues(const Batch& batch) const;
  void stageRow(StatementWrites& writes, const Batch& batch, std::size_t row,
                const CatalogVersion& version);
  // Encodes the key of a row. If `inputs` does not cover the last key column, the key ends with a
  // new row id.
  std::string_view encodeKey(std::span<const Input> inputs, const Batch& batch, std::size_t row,
                             const CatalogVersion& version);
  // Both functions return the number of rows that the upsert rule dropped.
  std::int64_t prepareForBulk(StatementWrites& writes) const;
  std::int64_t check(StatementWrites& writes, Transaction& transaction,
                     const StatementWrites::RowVisitor& visit,
                     const StatementWrites::RowVisitor& visitUnwritten) const;

  const WriteTarget& target_;
  const Table& table_;
  ExecutionContext& context_;
  std::vector<Input> oldKey_;
  std::vector<Input> newKey_;
  std::vector<Input> values_;

  // Null unless what an upsert writes depends on the existing row.
  std::shared_ptr<UpsertRule> rule_;
  bool checksRows_;
  bool checksIndexes_;
  RowKeyBuilder key_;
  std::string value_;
};

// Returns the slots that a write reads from its source.
[[nodiscard]] std::vector<SlotId> slotsOf(const WriteTarget& target);

}  // namespace bennu
