// A chunk is a range of one store's keys whose rows are also stored by column, as one segment per
// column. Sealing builds the segments, and later writes to the range go to the chunk's patch as
// well as to the rows. This file also defines the keys of a chunk's records.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/common/bytes.h"
#include "storage/columnar/chunk_header.h"
#include "storage/columnar/patch_cache.h"
#include "storage/kv/key_space.h"

namespace bennu {

struct Chunk {
  enum class State : std::uint8_t {
    Building,  // Commits write to the patch, but scans do not read the chunk yet.
    Sealed,    // Commits write to the patch, and scans read the chunk.
    Closing,   // Scans ignore it. A commit may too, if its batch invalidates the header.
    Retired,   // The stored header has been invalidated.
  };

  KeySpacePtr keySpace;
  // Identifies the chunk's records in `keySpace`. A generation is never reused.
  std::uint64_t generation = 0;
  KeySpan span;

  // The next three fields are set before the chunk is sealed, and never change afterwards.
  ChunkHeader header;
  std::uint64_t visibleFrom = 0;              // The first sequence number that sees the segments.
  std::vector<std::atomic<bool>> isVerified;  // Whether each column's checksum has been verified.

  std::atomic<State> state = State::Building;
  // The number of rows written to the patch. It is zero only if the patch is empty.
  std::atomic<std::uint64_t> patchRows = 0;
  // The number of patch rows that scans have read, which is the work that sealing the chunk again
  // would have saved.
  std::atomic<std::uint64_t> patchRowsRead = 0;
  PatchCache patchCache;

  [[nodiscard]] std::uint64_t rows() const { return header.shape.count; }
  // Returns whether the patch has outgrown about an eighth of the chunk's rows.
  [[nodiscard]] bool isOverfull() const { return patchRows > rows() / 8 + 8; }

  // Returns whether the column can be read without going to the rows. A column added after sealing
  // reads as its default, except for the write time, which has no default.
  [[nodiscard]] bool hasColumn(ColumnId column) const {
    const ZoneMap* summary = header.find(column);
    return summary ? summary->form != ZoneMap::Form::RowsOnly : column != writeTimeColumn;
  }

  // Returns whether a scan at `snapshot` may read the chunk. The snapshot must have been taken
  // before this call, which ensures that no commit in it has skipped the patch.
  [[nodiscard]] bool isReadableAt(const Snapshot& snapshot) const {
    return state == State::Sealed && visibleFrom <= snapshot.sequence();
  }

  // Stops scans from choosing the chunk. Does nothing unless the chunk is sealed.
  void close() {
    State sealed = State::Sealed;
    state.compare_exchange_strong(sealed, State::Closing);
  }
};

using ChunkPtr = std::shared_ptr<Chunk>;

// The records in a store's segment key space. Each key starts with one of these bytes.
namespace chunk_records {

inline constexpr char sketch = 'd';  // [generation][column]: the column's DistinctSketch.
inline constexpr char header = 'h';  // [generation]: a ChunkHeader, or empty if invalidated.
inline constexpr char nextGeneration = 'n';
inline constexpr char patch = 'p';    // [generation][stored key]: the row, or empty if deleted.
inline constexpr char segment = 's';  // [generation][column]: the encoded segment.

inline void setPrefix(std::string& key, char kind, std::uint64_t generation) {
  key.assign(1, kind);
  appendBigEndian(key, generation, sizeof generation);
}

[[nodiscard]] inline std::string prefixOf(char kind, std::uint64_t generation) {
  std::string key;
  setPrefix(key, kind, generation);
  return key;
}

[[nodiscard]] inline std::string segmentKey(std::uint64_t generation, ColumnId column) {
  std::string key = prefixOf(segment, generation);
  appendBigEndian(key, column, sizeof column);
  return key;
}

[[nodiscard]] inline std::string sketchKey(std::uint64_t generation, ColumnId column) {
  std::string key = segmentKey(generation, column);
  key.front() = sketch;
  return key;
}

}  // namespace chunk_records

// The chunks of a store at one moment. The list is immutable, but the chunks' states can change.
struct ChunkList {
  std::vector<ChunkPtr> sealed;  // Disjoint chunks, in key order.
  std::vector<ChunkPtr> building;
  std::uint64_t sealedRows = 0;

  // Returns the index of the first chunk in `sealed` that ends above `key`.
  [[nodiscard]] std::size_t firstEndingAbove(std::string_view key) const;
  // Returns the chunk in `sealed` whose span contains `key`, or null if there is none.
  [[nodiscard]] Chunk* find(std::string_view key) const;
};

using ChunkListPtr = std::shared_ptr<const ChunkList>;

}  // namespace bennu
