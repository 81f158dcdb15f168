// Plans the reads of a table that go through full-text and inverted indexes. `terms` are the
// conjuncts of the WHERE clause. Each function returns nothing if no such index helps.
#pragma once

#include <optional>
#include <span>

#include "sql/logical/id_allocator.h"
#include "sql/planner/index_matching.h"

namespace bennu {

// The rows of a search are either looked up or, if there are many, picked out of a scan of the
// table's segments. Other indexes may narrow the search, or replace it. Each execution chooses by
// cost.
[[nodiscard]] std::optional<Planned> planSearch(const IndexMatcher& matcher,
                                                std::span<const ExprPtr> terms,
                                                const Requirements& required, IdAllocator& ids);

// Plans the rows in descending order of `score`, a call of BM25, so that only the best are read.
// The output has `slots`, and the score in its own slot.
[[nodiscard]] plan::NodePtr planRankedSearch(const IndexMatcher& matcher,
                                             std::span<const ExprPtr> terms, const Computed& score,
                                             const std::set<SlotId>& slots,
                                             const plan::LimitOffset& goal);

// Plans the one row of an aggregate that measures the corpus of BM25.
[[nodiscard]] plan::NodePtr planCorpus(const IndexMatcher& matcher, std::span<const ExprPtr> terms,
                                       const AggregateCall& call);

}  // namespace bennu
