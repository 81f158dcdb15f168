// The information that sealing needs from the layers above it.
#pragma once

#include <utility>

#include "base/schema/table.h"
#include "storage/columnar/chunk_set.h"
#include "storage/kv/key_space.h"

namespace bennu {

// The store to seal. The caller must hold the catalog version that these references belong to.
struct SealTarget {
  const Table& table;
  const RowLayout& layout;
  const KeySpace& rows;
  ChunkSet& chunks;
};

// Looks up the latest definition of a table, which DDL may change while its store is being sealed.
// Both methods return a null table if it has been dropped, and both are thread-safe.
class TableDefinitions {
 public:
  virtual ~TableDefinitions() = default;

  [[nodiscard]] virtual TablePtr latestTable(TableId id) const = 0;
  // Returns the latest definition, together with a snapshot in which the table has that definition.
  [[nodiscard]] virtual std::pair<TablePtr, SnapshotPtr> pinTable(TableId id) const = 0;
};

}  // namespace bennu
