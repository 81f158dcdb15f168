// Describes range partitioning, which divides a table's rows by the values of one key column.
#pragma once

#include <cstdint>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/types/key_part.h"

namespace bennu {

// Identifies a range partition. An id is never reused within a table.
using RangeId = std::uint32_t;

// The range id in the key of a row that belongs to no range. Such a key is never stored.
inline constexpr RangeId noRange = 0;

struct Range {
  RangeId id = noRange;
  std::string text;  // The range as it is written in DDL, such as VALUE = 5.
  // The bounds of the range, encoded as ascending, nullable keys. `low` is inclusive. `high` is
  // exclusive, and is empty if there is no upper bound.
  std::string low;
  std::string high;
  // These two fields serve writers, estimates and reports. Readers ignore them, and find out what
  // is archived from their snapshot.
  bool isArchived = false;
  std::uint64_t archivedRows = 0;
};

// The range partitions of one table.
struct Ranges {
  ColumnId column = 0;
  std::vector<Range> list;  // The ranges are disjoint and in ascending order.
  RangeId lastId = noRange;

  // Returns the first range that ends above `value`, which must be encoded like the bounds.
  [[nodiscard]] std::vector<Range>::const_iterator firstEndingAbove(std::string_view value) const;
  // Returns null if no range has this id.
  [[nodiscard]] const Range* find(RangeId id) const;
  [[nodiscard]] Range* find(RangeId id);
  [[nodiscard]] bool hasArchive() const;
  [[nodiscard]] std::uint64_t archivedRows() const;
  // Lists the ranges for an error message. If there are many, it lists only those near `value`.
  [[nodiscard]] std::string describeNear(std::string_view value) const;
};

// How the ranges of a table that is partitioned by time look after themselves. Days and months are
// those of UTC.
struct TierPolicy {
  enum class Unit : std::uint8_t { Day, Month };

  struct Age {
    std::int64_t count = 0;
    Unit unit = Unit::Day;
  };

  std::optional<Unit> interval;  // If this is set, a range is added for each such period.
  // A range is archived or dropped once the end of its time is this old.
  std::optional<Age> archiveAfter;
  std::optional<Age> dropAfter;

  [[nodiscard]] bool isSet() const { return interval || archiveAfter || dropAfter; }
};

}  // namespace bennu
