// What sealing needs to know of the layers above it.
#pragma once

#include <utility>

#include "base/schema/table.h"
#include "storage/columnar/chunk_set.h"
#include "storage/kv/column_family.h"

namespace bennu {

// The store to seal. The caller holds the catalog version that all of these belong to.
struct SealTarget {
  const Table& table;
  const RowLayout& layout;
  const ColumnFamily& rows;
  ChunkSet& chunks;
};

// Looks up the latest definition of a table, which DDL may change while its store is being sealed.
// The table is null if it has been dropped. Thread-safe.
class TableDefinitions {
 public:
  virtual ~TableDefinitions() = default;

  [[nodiscard]] virtual TablePtr latestTable(TableId id) const = 0;
  // Also takes a snapshot in which the table has that definition.
  [[nodiscard]] virtual std::pair<TablePtr, SnapshotPtr> pinTable(TableId id) const = 0;
};

}  // namespace bennu
