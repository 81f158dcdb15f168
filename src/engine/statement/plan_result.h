// The rows that EXPLAIN and EXPLAIN ANALYZE return.
#pragma once

#include <string>
#include <vector>

#include "base/types/row_buffer.h"
#include "engine/statement/result.h"
#include "sql/logical/logical.h"
#include "sql/physical/explain.h"

namespace bennu {

[[nodiscard]] std::vector<ResultColumn> explainColumns(bool analyzes);

// Returns the last line of a write's plan, such as "UPSERT INTO T".
[[nodiscard]] std::string describeWrite(const WriteTarget& target);

// These append the plan to `rows`, which has the columns of EXPLAIN for the first function and
// those of EXPLAIN ANALYZE for the second.
void addEstimatedPlan(RowBuffer& rows, const Explanation& explanation);
void addMeasuredPlan(RowBuffer& rows, const Explanation& explanation);

// In PostgreSQL's dialect, a plan is one column of text, or one JSON document.
[[nodiscard]] std::vector<ResultColumn> postgresPlanColumns(bool isJson);
[[nodiscard]] StoredResult asPostgresPlan(Result& plan, bool analyzes, bool isJson);

}  // namespace bennu
