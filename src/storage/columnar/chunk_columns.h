// The segments that one reader has open on a chunk.
#pragma once

#include <map>

#include "storage/columnar/chunk.h"
#include "storage/columnar/segment.h"

namespace bennu {

class ChunkColumns {
 public:
  // Thrown for a segment that is missing, or is not the one that its header describes.
  struct Damaged : std::exception {};

  // `table` must outlive it.
  explicit ChunkColumns(const Table& table) : table_(table) {}

  // Moves on to a chunk. Both arguments must last until the next call.
  void start(Chunk& chunk, const Snapshot& snapshot, bool fillsCache);

  // Fetches the segment on first use. The result stays at its address. Requires that the column is
  // not RowsOnly. Throws Damaged, or what a failed read throws.
  Segment& open(ColumnId column);

 private:
  struct OpenColumn {
    explicit OpenColumn(const DataType& type) : segment(type) {}

    Segment segment;
    PinnedValue bytes;
    std::uint64_t visit = 0;
  };

  void fetch(OpenColumn& column, const ColumnSummary& summary);

  const Table& table_;
  std::map<ColumnId, OpenColumn> columns_;
  Chunk* chunk_ = nullptr;
  const Snapshot* snapshot_ = nullptr;
  bool fillsCache_ = true;
  std::uint64_t visit_ = 0;
};

}  // namespace bennu
