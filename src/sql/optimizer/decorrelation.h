// Turns correlated subqueries into plain joins, by the method of Neumann and Kemper's "Unnesting
// Arbitrary Queries".
//
// The distinct values that the subquery reads from the outer rows are its *domain*. The domain is
// joined in at the subquery's leaves, and each operator above then works for all of it at once: a
// GROUP BY gains it as keys, and a LIMIT counts within each of its rows. The result joins back to
// the outer rows on those values.
#pragma once

#include "sql/binder/bind_context.h"

namespace bennu {

// The same rows, with no join whose right side reads its left.
[[nodiscard]] logical::NodePtr decorrelate(BindContext& context, const logical::NodePtr& root);

}  // namespace bennu
