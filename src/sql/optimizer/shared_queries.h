#pragma once

#include <set>

#include "sql/logical/logical.h"
#include "sql/optimizer/row_estimator.h"

namespace bennu {

// Decides for each WITH query whether to compute it once for all its references, or separately for
// each. The second is cheaper if the references' filters let each read only a part of the tables.
//
// Returns a tree in which no MaterializedScan has an alternative, with its filters pushed down. The
// inputs of `queries` are the main query and then the init plans. Those init plans that are no
// longer needed are replaced with null.
[[nodiscard]] logical::Union shareCommonTables(logical::Union queries, RowEstimator& estimator);

}  // namespace bennu
