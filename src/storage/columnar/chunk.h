// A range of one store's keys whose rows are also kept as columns, and where its records lie.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/common/bytes.h"
#include "storage/columnar/chunk_header.h"
#include "storage/columnar/patch_cache.h"
#include "storage/kv/column_family.h"

namespace bennu {

struct Chunk {
  enum class State : std::uint8_t {
    Building,  // Commits patch it; scans do not read it yet.
    Sealed,    // Commits patch it, and scans read it.
    Closing,   // Scans have left it. A commit may do so too, if its batch voids the header.
    Retired,   // Its header is void.
  };

  ColumnFamilyPtr family;
  std::uint64_t generation = 0;
  KeySpan span;

  // These are set before it is sealed, and never after.
  ChunkHeader header;
  std::uint64_t visibleFrom = 0;              // An older snapshot lacks its segments.
  std::vector<std::atomic<bool>> isVerified;  // For each column: its checksum has been checked.

  std::atomic<State> state = State::Building;
  // How many rows have been written to its patch. It is zero only if the patch is empty.
  std::atomic<std::uint64_t> patchRows = 0;
  // How many scans have read from there, which is what sealing it again would have saved.
  std::atomic<std::uint64_t> patchRowsRead = 0;
  PatchCache patchCache;

  [[nodiscard]] std::uint64_t rows() const { return header.shape.count; }
  [[nodiscard]] bool isOverfull() const { return patchRows > rows() / 8 + 8; }

  // A column that is newer than the chunk has its default, but the write time has none.
  [[nodiscard]] bool hasColumn(ColumnId column) const {
    const ColumnSummary* summary = header.find(column);
    return summary ? summary->form != ColumnSummary::Form::RowsOnly : column != writeTimeColumn;
  }

  // Requires that the snapshot was taken before this call. Then no commit in it has skipped the
  // patch.
  [[nodiscard]] bool isReadableAt(const Snapshot& snapshot) const {
    return state == State::Sealed && visibleFrom <= snapshot.sequence();
  }

  // Takes it away from scans, if they have it.
  void close() {
    State sealed = State::Sealed;
    state.compare_exchange_strong(sealed, State::Closing);
  }
};

using ChunkPtr = std::shared_ptr<Chunk>;

// The records of a store's segment family.
namespace chunk_records {

inline constexpr char header = 'h';  // [generation]: a ChunkHeader, or nothing if it is void.
inline constexpr char nextGeneration = 'n';
inline constexpr char patch = 'p';    // [generation][stored key]: the row, or nothing if deleted.
inline constexpr char segment = 's';  // [generation][column]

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

}  // namespace chunk_records

// The chunks of a store at one moment. It never changes, though their states do.
struct ChunkList {
  std::vector<ChunkPtr> sealed;  // In key order, and disjoint.
  std::vector<ChunkPtr> building;
  std::uint64_t sealedRows = 0;

  // The first of `sealed` that ends above `key`.
  [[nodiscard]] std::size_t firstEndingAbove(std::string_view key) const;
  // The one of `sealed` that holds `key`, or null.
  [[nodiscard]] Chunk* find(std::string_view key) const;
};

using ChunkListPtr = std::shared_ptr<const ChunkList>;

}  // namespace bennu
