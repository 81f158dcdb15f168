#pragma once

#include <vector>

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"

namespace bennu {

// Returns the right side of an ASOF join as a subquery of the left side: the one row, among those
// that pass `terms`, that is nearest to the left row. Throws unless exactly one of the terms is an
// inequality between the two sides.
[[nodiscard]] logical::NodePtr nearestMatchOf(BindContext& context, const logical::NodePtr& left,
                                              const logical::NodePtr& right,
                                              std::vector<ExprPtr> terms, Position at);

}  // namespace bennu
