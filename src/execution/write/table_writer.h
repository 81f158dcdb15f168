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

// Runs an UPSERT, INSERT, UPDATE or DELETE: encodes the rows of its source, and stages them.
class TableWriter {
 public:
  // `source` is the plan that the rows come from. The arguments must outlive the writer.
  TableWriter(const WriteTarget& target, const plan::Node& source, ExecutionContext& context);

  // Whether it looks at the rows that are there, and so needs a snapshot.
  [[nodiscard]] bool readsTarget() const { return checksRows_ || checksIndexes_; }

  // Adds all the rows of `source`, which is open, to `transaction`, or throws and adds none. The
  // target is as at `point`. Returns their number, and fills `returned` if there is a RETURNING.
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
  // A key that `inputs` leave unfinished ends with a new row id.
  std::string_view encodeKey(std::span<const Input> inputs, const Batch& batch, std::size_t row,
                             const CatalogVersion& version);
  // Both return how many rows the rule has dropped.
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

  std::shared_ptr<UpsertRule> rule_;  // If what an upsert writes depends on the row that is there.
  bool checksRows_;
  bool checksIndexes_;
  RowKeyBuilder key_;
  std::string value_;
};

// The slots that a write takes from its source.
[[nodiscard]] std::vector<SlotId> slotsOf(const WriteTarget& target);

}  // namespace bennu
