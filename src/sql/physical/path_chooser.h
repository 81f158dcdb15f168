// Settles a Choice for one run's values, by cost.
//
// Guideposts size a range that spans several of them. A smaller one is counted, and only as far as
// could change the choice. So a rare value and a common one each get their own path, from one plan.
#pragma once

#include <optional>
#include <vector>

#include "base/common/cancellation.h"
#include "sql/physical/plan.h"
#include "sql/physical/scan_keys_builder.h"
#include "storage/table/catalog_version.h"

namespace bennu {

struct PathEstimate {
  double rows = 0;
  double nanos = 0;
  bool isLowerBound = true;  // The counting stopped before the end.
};

struct PathChoice {
  std::size_t path = 0;
  std::vector<PathEstimate> estimates;  // For each path.
};

class PathChooser {
 public:
  // The arguments must outlive it.
  PathChooser(const plan::Choice& choice, const RunValues& run);

  // It reads what is committed now, and no pending rows: a wrong choice is only a slow one.
  [[nodiscard]] PathChoice choose(const CatalogVersion& version, const Cancellation& cancellation);

 private:
  struct Input {
    Input(const plan::Scan& planned, const RunValues& run)
        : scan(&planned), keyBuilder(planned, run) {}

    const plan::Scan* scan;
    ScanKeysBuilder keyBuilder;
    std::optional<ScanKeys> keys;
  };

  struct Path {
    const plan::Path* plan;
    std::vector<Input> inputs;
    bool intersects = false;
  };

  void addInputs(const plan::Node& node, Path& path) const;
  [[nodiscard]] static PathEstimate estimate(Path& path, double budget, double wantedRows,
                                             const CatalogVersion& version,
                                             const Cancellation& cancellation);
  void allowForEarlyEnds(std::vector<PathEstimate>& estimates, double wantedRows) const;

  const plan::Choice& choice_;
  const RunValues& run_;
  std::vector<Path> paths_;
};

}  // namespace bennu
