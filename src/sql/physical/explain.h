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

struct Explanation {
  struct Line {
    std::string text;
    const NodeProfile* profile = nullptr;  // On the first line of each node that was profiled.
  };

  std::vector<Line> lines;  // In the order in which rows flow.
  // What the scans would read, by guideposts as old as `estimatedAt`. Absent if there are none.
  std::optional<DataSize> estimate;
  std::int64_t estimatedAt = 0;
};

// Describes a plan as it would run with these values, or, given a profile, as it has.
[[nodiscard]] Explanation explain(const plan::Statement& plan, const CatalogVersion& version,
                                  const RunValues& run, const Profile* profile = nullptr);

}  // namespace bennu
