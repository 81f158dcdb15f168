// Chooses the cheapest path of a plan::Choice for the values of one execution.
//
// A key range that spans several guideposts is sized from them. The rows of a smaller range are
// counted, but only as far as the count could change the choice. One plan can thus use different
// paths for a rare value and a common value.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/common/cancellation.h"
#include "sql/physical/plan.h"
#include "sql/physical/scan_keys_builder.h"
#include "sql/physical/search_builder.h"
#include "storage/table/catalog_version.h"

namespace bennu {

struct PathEstimate {
  double rows = 0;
  double nanos = 0;
  bool isLowerBound = true;  // The counting stopped before the end, or has not begun.
};

struct PathChoice {
  std::size_t path = 0;
  std::vector<PathEstimate> estimates;  // One estimate for each path.
};

class PathChooser {
 public:
  // The arguments must outlive the chooser.
  PathChooser(const plan::Choice& choice, const RunValues& run);

  // Measures the rows that are committed now, and ignores pending writes. That is safe, because a
  // wrong choice only makes the query slower.
  [[nodiscard]] PathChoice choose(const CatalogVersion& version, const Cancellation& cancellation);

 private:
  struct Input {
    Input(const plan::Scan& planned, const RunValues& run)
        : scan(&planned), keyBuilder(planned, run) {}

    const plan::Scan* scan;
    ScanKeysBuilder keyBuilder;
    std::optional<ScanKeys> keys;
  };

  struct SearchInput {
    const plan::Search* search;
    std::unique_ptr<SearchBuilder> builder;
    std::optional<double> matches;
  };

  struct Path {
    const plan::Path* plan;
    std::vector<Input> inputs;
    std::vector<SearchInput> searches;
    bool intersects = false;  // Whether a row must come from all the inputs, and not just from one.
  };

  void addInputs(const plan::Node& node, Path& path) const;
  [[nodiscard]] static PathEstimate estimate(Path& path, double budget, double wantedRows,
                                             const CatalogVersion& version,
                                             const Cancellation& cancellation);
  static void addSearches(Path& path, PathEstimate& total, const CatalogVersion& version,
                          const Cancellation& cancellation);
  void allowForEarlyEnds(std::vector<PathEstimate>& estimates, double wantedRows) const;
  void allowForRanking(std::vector<PathEstimate>& estimates, double wantedRows,
                       const CatalogVersion& version) const;

  const plan::Choice& choice_;
  const RunValues& run_;
  std::vector<Path> paths_;
};

}  // namespace bennu
