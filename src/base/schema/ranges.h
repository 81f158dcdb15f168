// The ranges that a table is partitioned into, by the values of one key column.
#pragma once

#include <cstdint>

#include <string>
#include <string_view>
#include <vector>

#include "base/types/key_part.h"

namespace bennu {

// It is never used twice within a table.
using RangeId = std::uint32_t;

// What the key of a row that is in no range has. No such key is ever stored.
inline constexpr RangeId noRange = 0;

struct Range {
  RangeId id = noRange;
  std::string text;  // As DDL spells it, such as VALUE = 5.
  // Its values, as a span of ascending, nullable keys.
  std::string low;
  std::string high;
  // Readers go by their snapshot, not by these. They are for writers, estimates and reports.
  bool isArchived = false;
  std::uint64_t archivedRows = 0;
};

struct Ranges {
  ColumnId column = 0;
  std::vector<Range> list;  // In ascending order, and disjoint.
  RangeId lastId = noRange;

  // The first that ends above a value, encoded as the bounds are.
  [[nodiscard]] std::vector<Range>::const_iterator firstEndingAbove(std::string_view value) const;
  // Null if there is none.
  [[nodiscard]] const Range* find(RangeId id) const;
  [[nodiscard]] Range* find(RangeId id);
  [[nodiscard]] bool hasArchive() const;
  [[nodiscard]] std::uint64_t archivedRows() const;
  // For a message: all of them, or if they are many, those near a value.
  [[nodiscard]] std::string describeNear(std::string_view value) const;
};

}  // namespace bennu
