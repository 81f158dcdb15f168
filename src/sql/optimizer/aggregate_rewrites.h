#pragma once

#include "sql/binder/bind_context.h"
#include "sql/logical/logical.h"
#include "sql/optimizer/row_estimator.h"

namespace bennu {

// Rewrites the aggregates of a tree whose joins have been ordered, where that saves work:
// - An aggregate of the columns of one side of a join first groups that side, if that leaves much
// fewer
//   rows to join.
// - DISTINCT calls of an argument with many values read a GROUP BY of that argument.
// - Several sums of one integer plus different constants are computed from one sum and one count.
[[nodiscard]] logical::NodePtr rewriteAggregates(BindContext& context, RowEstimator& estimator,
                                                 const logical::NodePtr& node);

}  // namespace bennu
