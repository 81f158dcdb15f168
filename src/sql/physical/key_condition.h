// What a WHERE clause says about a key. It is found once, when the statement is planned, and its
// values are filled in for each run.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sql/logical/logical.h"

namespace bennu {

struct KeyCondition {
  enum class Kind : std::uint8_t {
    All,              // Of `parts`.
    Any,              // Of `parts`.
    Fixed,            // values[0], a condition that reads no column.
    Compare,          // column `comparison` values[0]
    In,               // column IN values
    IsNull,           // column IS NULL
    IsNotNull,        // column IS NOT NULL
    Like,             // column starts as the pattern values[0] does.
    Prefix,           // column starts with values[0].
    InArray,          // column = ANY (values[0])
    InRuntimeFilter,  // values[0] is an InRuntimeFilter of the column.
  };

  Kind kind = Kind::All;
  std::size_t position = 0;  // Of the column, in the key.
  Comparison comparison = Comparison::Equal;
  std::vector<ExprPtr> values;  // Fixed for a run. They may be of a wider type than the column.
  std::vector<KeyCondition> parts;
};

// How a scan of one layout uses the terms of a WHERE clause.
struct KeyAccess {
  KeyCondition condition;
  std::vector<ExprPtr> enforced;  // The terms that `condition` says in full.
  std::vector<ExprPtr> residual;  // The others, which rows must still be tested against.
  // If the condition is just one = for each key column: the values, in key order.
  std::vector<ExprPtr> wholeKey;
  bool scansOneRange = false;  // Widens the keys to one range, and so enforces nothing.

  std::size_t pointColumns = 0;  // The leading columns that have only lists of values.
  std::size_t boundColumns = 0;  // Those, and any with ranges after them.
};

// `keySlots` gives the slot of each key column.
[[nodiscard]] KeyAccess planKeyAccess(std::span<const ExprPtr> terms,
                                      std::span<const SlotId> keySlots, const ScanHints& hints);

}  // namespace bennu
