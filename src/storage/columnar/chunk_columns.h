// Holds the segments that one reader has open on a chunk.
#pragma once

#include <map>

#include "storage/columnar/chunk.h"
#include "storage/columnar/segment.h"

namespace bennu {

class ChunkColumns {
 public:
  // Thrown if a segment is missing, or does not match the checksum in the chunk's header.
  struct Damaged : std::exception {};

  // `table` must outlive this object.
  explicit ChunkColumns(const Table& table) : table_(table) {}

  // Switches to a chunk. `chunk` and `snapshot` must stay valid until the next call. A null
  // snapshot means the latest state.
  void start(Chunk& chunk, const Snapshot* snapshot, bool fillsCache);

  // Returns the column's segment, which is fetched on first use and has a stable address. The
  // column must not be RowsOnly. Throws Damaged, or the error of a failed read.
  Segment& open(ColumnId column);

 private:
  struct OpenColumn {
    explicit OpenColumn(const DataType& type) : segment(type) {}

    Segment segment;
    PinnedValue bytes;
    // The value of `visit_` when the segment was last opened.
    std::uint64_t visit = 0;
  };

  void fetch(OpenColumn& column, const ZoneMap& summary);

  const Table& table_;
  std::map<ColumnId, OpenColumn> columns_;
  Chunk* chunk_ = nullptr;
  const Snapshot* snapshot_ = nullptr;
  bool fillsCache_ = true;
  std::uint64_t visit_ = 0;
};

}  // namespace bennu
