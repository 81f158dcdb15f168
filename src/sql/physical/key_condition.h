// Describes what a WHERE clause says about a key. The condition is extracted once, when the
// statement is planned, and KeySetBuilder evaluates its values for each execution.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sql/logical/logical.h"

namespace bennu {

// A tree of AND and OR whose leaves each test one key column, or no column.
struct KeyCondition {
  enum class Kind : std::uint8_t {
    All,              // Every one of `parts` holds.
    Any,              // At least one of `parts` holds.
    Fixed,            // values[0] holds. It is a condition that reads no column.
    Compare,          // column `comparison` values[0]
    In,               // column IN values
    IsNull,           // column IS NULL
    IsNotNull,        // column IS NOT NULL
    Like,             // The column starts with the literal prefix of the pattern values[0].
    Prefix,           // The column starts with values[0].
    InArray,          // column = ANY (values[0])
    InRuntimeFilter,  // values[0] is an expr::InRuntimeFilter on the column.
  };

  Kind kind = Kind::All;
  std::size_t position = 0;  // The position of the column in the key.
  Comparison comparison = Comparison::Equal;
  // The operands, which are constant during an execution. Their type may be wider than the
  // column's.
  std::vector<ExprPtr> values;
  std::vector<KeyCondition> parts;
};

// Describes how a scan of one row layout uses the terms of a WHERE clause.
struct KeyAccess {
  KeyCondition condition;
  std::vector<ExprPtr> enforced;  // The terms that `condition` expresses exactly.
  std::vector<ExprPtr> residual;  // The other terms, which rows must still be tested against.
  // The values in key order, if the condition is exactly one equality for each key column.
  // Otherwise empty.
  std::vector<ExprPtr> wholeKey;
  // If set, the keys are widened to one range, so the scan enforces no term.
  bool scansOneRange = false;

  // The number of leading key columns that are restricted to lists of values.
  std::size_t pointColumns = 0;
  // The number of leading key columns that narrow the scan, whether by lists of values or by
  // ranges. It includes the point columns.
  std::size_t boundColumns = 0;
};

// Derives a key condition from the conjuncts in `terms`, and divides them into enforced and
// residual terms. `keySlots` holds the slot of each key column.
[[nodiscard]] KeyAccess planKeyAccess(std::span<const ExprPtr> terms,
                                      std::span<const SlotId> keySlots, const ScanHints& hints);

}  // namespace bennu
