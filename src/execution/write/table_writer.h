#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "execution/write/write_strategy.h"
#include "sql/physical/plan.h"
#include "storage/codec/row_key.h"

namespace bennu {

// Runs an UPSERT, INSERT, UPDATE or DELETE. It encodes the rows of its source, and adds them to a
// transaction.
class TableWriter {
 public:
  // `source` is the plan that the rows come from, whose operators must have been built. The target
  // and the context must outlive the writer.
  TableWriter(const Catalog& catalog, const WriteTarget& target, const plan::Node& source,
              ExecutionContext& context);

  // Returns whether the statement may read the table's existing rows, and so needs a snapshot.
  [[nodiscard]] bool readsTarget() const {
    return strategy_.access != StatementWrites::Access::Blind || strategy_.checksIndexes;
  }

  // Adds all the rows of `source`, which must be open, to the transaction. The target table is read
  // as of `point`. Returns the number of rows written, and fills `returned` if the statement has a
  // RETURNING clause.
  std::int64_t write(Operator& source, const ReadPoint& point, RowBuffer& returned);

 private:
  struct Input {
    std::size_t position;
    const Column* column;
  };

  // Both functions return the number of rows written.
  std::int64_t writeInGroups(Operator& source, StatementWrites& writes, const ReadPoint& point);
  std::int64_t writeOneByOne(Operator& source, StatementWrites& writes, const ReadPoint& point);
  // Both functions return the number of rows that the upsert rule dropped.
  std::int64_t addGroup(StatementWrites& writes) const;
  std::int64_t addBulkGroup(StatementWrites& writes) const;

  void checkValues(const Batch& batch) const;
  // Returns whether the statement is being run again, and must leave out a row that it chooses now.
  [[nodiscard]] bool wasNotChosenAtFirst(const Batch& batch, std::size_t row,
                                         const CatalogVersion& version);
  void stageRow(StatementWrites& writes, const Batch& batch, std::size_t row,
                const CatalogVersion& version);
  // The result is valid until the next row or key is encoded.
  RowImage encodeRow(const Batch& batch, std::size_t row, const CatalogVersion& version);
  // Encodes the key of a row. If `inputs` does not cover the last key column, the key ends with a
  // new row id.
  std::string_view encodeKey(std::span<const Input> inputs, const Batch& batch, std::size_t row,
                             const CatalogVersion& version);

  const WriteTarget& target_;
  const Table& table_;
  ExecutionContext& context_;
  WriteStrategy strategy_;
  std::vector<Input> oldKey_;
  std::vector<Input> newKey_;
  std::vector<Input> values_;
  std::optional<std::size_t> writeTime_;
  RowKeyBuilder key_;
  std::string value_;
};

// Returns the slots that a write reads from its source.
[[nodiscard]] std::vector<SlotId> slotsOf(const WriteTarget& target);

}  // namespace bennu
