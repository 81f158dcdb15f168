#pragma once

#include "sql/logical/logical.h"
#include "sql/optimizer/row_estimator.h"

namespace bennu {

// Reorders each group of adjacent inner joins, and chooses the build side of every join. Dynamic
// programming finds the cheapest tree, bushy or not, that needs no cross join. A group that is too
// large for that is first reduced by making the joins that produce the fewest rows.
[[nodiscard]] logical::NodePtr orderJoins(const logical::NodePtr& node, RowEstimator& estimator);

// Chooses the side of a join that is collected in a hash table, which is normally the smaller.
void chooseBuildSide(logical::Join& join, RowEstimator& estimator);

}  // namespace bennu
