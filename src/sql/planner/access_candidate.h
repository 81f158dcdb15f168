// A candidate is one way to read the rows of a table that pass a WHERE clause: through the table's
// own key, or through one index.
#pragma once

#include "sql/planner/index_matching.h"

namespace bennu {

struct Candidate {
  plan::Scan scan;                   // planCandidate() sets its columns.
  std::vector<ExprPtr> termsOnScan;  // The terms that are tested on the scanned rows or entries.
  std::vector<ExprPtr> termsOnRows;  // The terms that need columns which the index lacks.
  bool looksUp = false;              // Whether the row of each index entry must be read too.
  bool isOrdered = false;
  bool isGrouped = false;

  [[nodiscard]] bool isBound() const { return scan.access.boundColumns > 0; }
  // Returns whether the scan finds at most one row for each value that the query lists.
  [[nodiscard]] bool isLookup() const;
};

// Builds the candidate that reads through `index`, or through the table itself if `index` is null.
// With `skips`, it uses a skip scan to get past key columns that are not constrained.
[[nodiscard]] Candidate makeCandidate(const IndexMatcher& matcher, const Index* index,
                                      std::span<const ExprPtr> terms, const Requirements& required,
                                      bool skips = false);

// Builds the plan for a candidate. Its output includes at least `slots`.

[[nodiscard]] plan::NodePtr planCandidate(const IndexMatcher& matcher, Candidate candidate,
                                          const std::set<SlotId>& slots);
// Builds a plan that looks up the rows whose keys `keys` produces, and keeps the rows that pass
// `terms`. Its output includes at least `slots`, and `kept`, which is a column of `keys`.
[[nodiscard]] plan::NodePtr planLookup(const IndexMatcher& matcher, plan::NodePtr keys,
                                       std::vector<ExprPtr> terms, const std::set<SlotId>& slots,
                                       const std::optional<Slot>& kept = {});

// Returns `slots` together with those that `terms` read.
[[nodiscard]] std::set<SlotId> slotsOf(std::span<const ExprPtr> terms, std::set<SlotId> slots = {});

// Returns the slots of the table's key columns.
[[nodiscard]] std::set<SlotId> keySlotsOf(const IndexMatcher& matcher);

}  // namespace bennu
