// The rows that EXPLAIN and EXPLAIN ANALYZE return.
#pragma once

#include <string>
#include <vector>

#include "base/types/row_buffer.h"
#include "sql/logical/logical.h"
#include "sql/physical/explain.h"

namespace bennu {

[[nodiscard]] std::vector<ResultColumn> explainColumns(bool analyzes);

// The last line of a write's plan.
[[nodiscard]] std::string describeWrite(const WriteTarget& target);

// `rows` has the columns of EXPLAIN, or of EXPLAIN ANALYZE.
void addEstimatedPlan(RowBuffer& rows, const Explanation& explanation);
void addMeasuredPlan(RowBuffer& rows, const Explanation& explanation);

}  // namespace bennu
