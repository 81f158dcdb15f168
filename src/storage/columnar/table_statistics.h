// What the planner knows about the values of a table's columns. Statistics describe committed rows
// at some earlier moment, so they may decide how a query runs, and never what it returns.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/schema/table.h"
#include "base/types/vector_buffer.h"
#include "storage/columnar/chunk.h"

namespace bennu {

struct ColumnStatistics {
  // The column's values in a sample of at most one batch. Every column of the table has the same
  // rows in the same order. The sample also shows which values are common.
  VectorBuffer sample;
  DataType type;
  double distinct = 1;
  double nullFraction = 0;
};

// A column's statistics are gathered when they are first asked for: from the table's chunks if most
// of its rows are sealed, and otherwise from its first rows. This class is thread-safe.
class TableStatistics {
 public:
  // `keySpace` holds the table's rows, and `rows` is the estimate of their number.
  TableStatistics(KeySpacePtr keySpace, const ChunkList& chunks, std::uint64_t rows);

  // Returns whether the table has changed so much that new statistics should replace these.
  [[nodiscard]] bool isStale(const ChunkList& chunks, std::uint64_t rows) const;
  [[nodiscard]] bool isSealed() const { return !chunks_.empty(); }

  // Returns null if nothing is known. The result lives as long as this object.
  [[nodiscard]] const ColumnStatistics* of(const Table& table, ColumnId column);

 private:
  [[nodiscard]] std::optional<ColumnStatistics> readChunks(const Table& table,
                                                           ColumnId column) const;
  [[nodiscard]] std::optional<double> mergeSketches(ColumnId column) const;
  void readRows(const Table& table);

  KeySpacePtr keySpace_;
  std::vector<std::weak_ptr<Chunk>> chunks_;
  std::uint64_t rows_;
  std::uint64_t sealedRows_;

  std::mutex mutex_;
  bool hasReadRows_ = false;
  std::map<ColumnId, std::optional<ColumnStatistics>> columns_;
};

}  // namespace bennu
