// One way to read the rows of a table that pass a WHERE clause: by its own key, or by one index.
#pragma once

#include "sql/planner/index_matching.h"

namespace bennu {

struct Candidate {
  plan::Scan scan;                   // Its columns are yet to be set.
  std::vector<ExprPtr> termsOnScan;  // What is tested on the rows or entries that it gives.
  std::vector<ExprPtr> termsOnRows;  // What the index lacks the columns for.
  bool looksUp = false;              // Whether each entry's row must be read too.
  bool isOrdered = false;
  bool isGrouped = false;

  [[nodiscard]] bool isBound() const { return scan.access.boundColumns > 0; }
  // Whether it gives at most one row for each value that the query lists.
  [[nodiscard]] bool isLookup() const;
};

// `index` is null for the table itself. With `skips`, it skips past key columns that are not
// constrained.
[[nodiscard]] Candidate consider(const IndexMatcher& matcher, const Index* index,
                                 std::span<const ExprPtr> terms, const Requirements& required,
                                 bool skips = false);

// Each of these has at least `slots` in its output.

[[nodiscard]] plan::NodePtr planCandidate(const IndexMatcher& matcher, Candidate candidate,
                                          const std::set<SlotId>& slots);
// The rows whose keys `keys` gives, that pass `terms`.
[[nodiscard]] plan::NodePtr planLookup(const IndexMatcher& matcher, plan::NodePtr keys,
                                       std::vector<ExprPtr> terms, const std::set<SlotId>& slots);

// Those of the table's key.
[[nodiscard]] std::set<SlotId> keySlotsOf(const IndexMatcher& matcher);

}  // namespace bennu
