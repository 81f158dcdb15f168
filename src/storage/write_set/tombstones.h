// When a row that has a ROW_TS is deleted, a tombstone keeps that ROW_TS for the table's
// ROW_TS_RETENTION, so that a late upsert of an older version does not bring the row back. A
// tombstone is a row value with just that field. It is the value of the pending Delete, and is then
// stored beside the table's rows.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/schema/table.h"
#include "storage/kv/key_space.h"

namespace bennu {

// Returns how long a table keeps its tombstones, in milliseconds. It is zero if the table has none.
[[nodiscard]] std::int64_t tombstoneLifetimeOf(const Table& table);
[[nodiscard]] std::string tombstoneKeyOf(std::string_view rowKey);
// Returns the tombstone of a row that is deleted at `now`, or an empty string if it leaves none.
[[nodiscard]] std::string tombstoneOf(const Table& table, std::string_view row, std::int64_t now);

// Looks up the stored tombstones of one table, which must not change meanwhile. It is not
// thread-safe.
class Tombstones {
 public:
  // The references must outlive this object. A null snapshot stands for the latest state.
  Tombstones(const Table& table, const KeySpace& rows, const Snapshot* snapshot, std::int64_t now)
      : rows_(rows),
        snapshot_(snapshot),
        oldestKept_(now - tombstoneLifetimeOf(table) + 1),
        mayHaveAny_(table.rowTsColumn != 0) {}

  // These return a view that is valid until the next call, and is empty if there is no such
  // tombstone. find() leaves out a tombstone that has lapsed.
  [[nodiscard]] std::string_view find(std::string_view rowKey);
  [[nodiscard]] std::string_view findStored(std::string_view rowKey);
  [[nodiscard]] bool hasLapsed(std::string_view tombstone) const;

 private:
  const KeySpace& rows_;
  const Snapshot* snapshot_;
  std::int64_t oldestKept_;
  bool mayHaveAny_;
  std::size_t lookups_ = 0;
  std::string found_;
};

}  // namespace bennu
