// Turns correlated subqueries into plain joins, by the method of Neumann and Kemper's "Unnesting
// Arbitrary Queries".
//
// The distinct values that a subquery reads from the outer rows are its *domain*. The domain is
// joined in at the subquery's leaves, and each operator above them then handles the whole domain at
// once: a GROUP BY gains the domain's columns as keys, and a LIMIT counts separately for each row
// of the domain. The result is joined back to the outer rows on those values.
//
// A part of a subquery that can seek straight to its rows, such as the latest row before some time,
// becomes an Apply over the domain instead.
#pragma once

#include <functional>

#include "sql/binder/bind_context.h"

namespace bennu {

// Says whether to run a subquery once for each row of its domain. The domain is the Apply's input.
using ApplyTest = std::function<bool(const logical::Apply& apply)>;

// Returns an equivalent tree that has no dependent join (one whose right side reads its left).
[[nodiscard]] logical::NodePtr decorrelate(BindContext& context, const logical::NodePtr& root,
                                           const ApplyTest& shouldApply);

}  // namespace bennu
