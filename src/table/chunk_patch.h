// The rows of a chunk that have changed since it was sealed, as one statement sees them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "codec/key_set.h"
#include "codec/segment.h"
#include "table/chunk.h"
#include "table/store_view.h"

namespace bennu {

class ChunkPatch {
 public:
  struct Row {
    std::string_view key;    // Stored.
    std::string_view value;  // Empty if it is deleted.

    // Set by locate(): the first row of the segments whose key is not below this one's, and whether
    // it is this one's.
    std::uint32_t block = 0;
    RowIndex place = 0;
    bool replaces = false;
  };

  // Reads the stored patch, and lays the connection's pending rows over it. Keeps the rows within
  // `span`, of stored keys, that are in `keys`.
  void load(Chunk& chunk, const StoreView& view, const KeySet& keys, const KeySpan& span);

  // `keySegments` are open on the chunk, one for each part of the key.
  void locate(const ChunkHeader& header, const RowLayout& layout,
              std::span<Segment* const> keySegments);

  // In key order.
  [[nodiscard]] std::span<const Row> rows() const { return rows_; }
  // Requires locate().
  [[nodiscard]] std::span<const Row> rowsOf(std::size_t block) const;

 private:
  void loadStored(Chunk& chunk, const Snapshot* snapshot, const KeySpan& span);
  void addPending(const StoreView& view, const KeySpan& span);
  void keepWithin(const KeySet& keys, const RowLayout& layout);

  Arena bytes_;
  std::vector<Row> rows_;
};

}  // namespace bennu
