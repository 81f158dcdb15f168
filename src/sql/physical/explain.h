#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/expr/evaluator.h"
#include "sql/physical/plan.h"
#include "sql/physical/profile.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The output of EXPLAIN.
struct Explanation {
  struct Line {
    std::string text;
    // Set on the first line of each node that was profiled, and null on other lines.
    const NodeProfile* profile = nullptr;
  };

  std::vector<Line> lines;  // The lines are in the order in which rows flow.
  // The amount that the scans would read, estimated from guideposts that were collected at
  // `estimatedAt`. Absent if there are no guideposts.
  std::optional<DataSize> estimate;
  std::int64_t estimatedAt = 0;
};

// Describes how a plan would run with the values in `run`. Given a profile, it describes how the
// plan did run.
[[nodiscard]] Explanation explain(const plan::Statement& plan, const CatalogVersion& version,
                                  const RunValues& run, const Profile* profile = nullptr);

}  // namespace bennu
