#include "sql/physical/path_chooser.h"

#include <algorithm>

#include "base/common/overloaded.h"
#include "sql/physical/row_counts.h"
#include "storage/scan/scan_estimate.h"
#include "storage/search/ranking.h"

namespace bennu {
namespace {

// Costs are in nanoseconds on one thread, with a warm cache. Only their ratios matter.
namespace cost {
constexpr double seek = 3000;
constexpr double row = 200;
constexpr double lookup = 3000;
constexpr double sortedRow = 60;
constexpr double combinedRow = 40;
constexpr double posting = 30;
constexpr double analyzedText = 2000;
constexpr double segmentRow = 1.5;
constexpr double segmentValue = 0.5;
constexpr double rowGroup = 400'000;
constexpr double archivedValue = 5;
// The first rows of a scan are charged at the row store's rate even if they come from segments,
// because the segments may have to be fetched.
constexpr double rowsBeforeSegmentsPay = 8192;
// Another path must be cheaper by this much to replace the path that the planner's rules prefer.
constexpr double margin = 15'000;
constexpr double firstBudget = 100'000;
}  // namespace cost

double costOfReading(const plan::Scan& scan, Store& store, double rows) {
  double sealedFraction = 0;
  if (rows > cost::rowsBeforeSegmentsPay && scan.options.usesSegments &&
      (!scan.options.isOrdered || hasDisjointBuckets(scan.layout()))) {
    sealedFraction = static_cast<double>(store.chunks().forScan()->sealedRows) /
                     static_cast<double>(std::max<std::uint64_t>(store.estimateStoredRows(), 1));
  }
  const double segmentRows = std::max(rows - cost::rowsBeforeSegmentsPay, 0.0) * sealedFraction;
  return (rows - segmentRows) * cost::row +
         segmentRows *
             (cost::segmentRow + cost::segmentValue * static_cast<double>(scan.columns.size()));
}

// Returns the mean cost of looking up one row. An archived row costs a read of its whole row group.
double costOfLookup(const CatalogVersion& version, const Table& table) {
  const Store& store = version.store(table.layout);
  if (!store.hasFiles()) return cost::lookup;
  const double storedFraction = static_cast<double>(store.estimateStoredRows()) /
                                static_cast<double>(store.estimateRows() + 1);
  return cost::lookup + (1 - storedFraction) * cost::rowGroup;
}

}  // namespace

PathChooser::PathChooser(const plan::Choice& choice, const RunValues& run)
    : choice_(choice), run_(run) {
  for (const plan::Path& path : choice.paths) addInputs(*path.root, paths_.emplace_back(&path));
}

void PathChooser::addInputs(const plan::Node& node, Path& path) const {
  std::visit(Overloaded{[&](const plan::Scan& scan) { path.inputs.emplace_back(scan, run_); },
                        [&](const plan::Search& search) {
                          path.searches.push_back(
                              {&search, std::make_unique<SearchBuilder>(search, run_)});
                        },
                        [&](const plan::Join& join) {
                          path.intersects = true;
                          addInputs(*join.probe, path);
                          addInputs(*join.build, path);
                        },
                        [&](const plan::Combine& combine) {
                          path.intersects |= combine.kind == plan::Combine::Kind::Intersection;
                          for (const plan::NodePtr& input : combine.inputs) addInputs(*input, path);
                        },
                        [&](const auto& kind) {
                          if constexpr (requires { kind.input; }) addInputs(*kind.input, path);
                        }},
             node.kind);
}

// Estimates the rows and the cost of a path. Counting stops once the cost reaches about `budget`.
PathEstimate PathChooser::estimate(Path& path, double budget, double wantedRows,
                                   const CatalogVersion& version,
                                   const Cancellation& cancellation) {
  const plan::Path& plan = *path.plan;
  const Table& table =
      *(path.inputs.empty() ? path.searches.front().search->rows : *path.inputs.front().scan).table;
  const double afterInputs = (plan.looksUp ? costOfLookup(version, table) : 0) +
                             (plan.sorts ? cost::sortedRow : 0) +
                             (plan.analyzesText ? cost::analyzedText : 0);
  const double combining = path.inputs.size() + path.searches.size() > 1 ? cost::combinedRow : 0;
  // A path that neither sorts nor filters stops at the LIMIT, so later rows need not be counted.
  const bool endsEarly = !plan.sorts && !plan.filters;

  PathEstimate total{.isLowerBound = false};
  for (auto& [scan, keyBuilder, keys] : path.inputs) {
    if (!keys) keys = keyBuilder.keys();
    Store& store = version.store(scan->layout());
    const double affordable = budget / (cost::row + (path.intersects ? combining : afterInputs));
    const ScanSize size = measureScan(
        store, scan->layout(), *keys,
        {.rows =
             static_cast<std::uint64_t>(std::min(affordable, endsEarly ? wantedRows : affordable)) +
             1,
         .seeks = static_cast<std::uint64_t>(budget / cost::seek) + 1,
         .skipsLeadingColumn = plan.skipsLeadingColumn,
         .mayEstimate = !plan.looksUp || path.intersects},
        cancellation);
    const ArchiveSize archived =
        scan->index ? ArchiveSize() : estimateArchives(scan->layout(), *keys);
    const auto rows = static_cast<double>(size.rows + archived.rows);
    total.isLowerBound |= size.isLowerBound && (!endsEarly || rows < wantedRows);
    total.nanos += static_cast<double>(size.seeks) * cost::seek +
                   costOfReading(*scan, store, static_cast<double>(size.rows)) + rows * combining;
    total.nanos += static_cast<double>(archived.buckets) * cost::rowGroup +
                   static_cast<double>(archived.rows * scan->columns.size()) * cost::archivedValue;
    if (path.intersects && scan != path.inputs.front().scan) {
      // The two conditions are taken to be independent.
      const auto all = static_cast<double>(version.store(scan->table->layout).estimateRows());
      total.rows *= rows / std::max({all, rows, 1.0});
    } else {
      total.rows += rows;
    }
  }
  addSearches(path, total, version, cancellation);
  total.nanos += total.rows * afterInputs;
  return total;
}

void PathChooser::addSearches(Path& path, PathEstimate& total, const CatalogVersion& version,
                              const Cancellation& cancellation) {
  const bool isCombined = path.inputs.size() + path.searches.size() > 1;
  bool isFirst = path.inputs.empty();
  for (auto& [search, builder, matches] : path.searches) {
    const RowLayout& layout = search->condition.index->layout;
    if (!matches)
      matches = estimateMatches({{&layout, &version.store(layout)}, builder->spans(), cancellation},
                                builder->query());
    total.nanos += cost::seek + *matches * (cost::posting + (isCombined ? cost::combinedRow : 0));
    const auto all = static_cast<double>(version.store(search->rows.layout()).estimateRows());
    if (std::exchange(isFirst, false) || !path.intersects) {
      total.rows += *matches;
    } else {
      total.rows *= *matches / std::max({all, *matches, 1.0});
    }
  }
}

// Lowers the cost of each path that needs no sort, because such a path stops once it has
// `wantedRows` rows. How soon it stops is known only if some path reads just the rows that match.
void PathChooser::allowForEarlyEnds(std::vector<PathEstimate>& estimates, double wantedRows) const {
  double matches = 0;
  for (std::size_t i = 0; i < paths_.size(); ++i) {
    if (!paths_[i].plan->filters) matches = std::max(matches, estimates[i].rows);
  }
  for (std::size_t i = 0; i < paths_.size() && matches > wantedRows; ++i) {
    PathEstimate& estimate = estimates[i];
    if (paths_[i].plan->sorts) continue;
    // The part that the path does read is charged at the row store's rate.
    const double share = wantedRows / matches;
    estimate.nanos =
        std::min(estimate.nanos, cost::seek + share * (estimate.nanos + estimate.rows * cost::row));
  }
}

// The more rows another path's index finds, the sooner a ranked search meets enough of them.
void PathChooser::allowForRanking(std::vector<PathEstimate>& estimates, double wantedRows,
                                  const CatalogVersion& version) const {
  if (!paths_.front().plan->readsByRank) return;
  const RowLayout& table = paths_.front().searches.front().search->rows.layout();
  const auto all = static_cast<double>(version.store(table).estimateRows() + 1);
  const double passing =
      std::ranges::min(std::span(estimates).subspan(1), {}, &PathEstimate::rows).rows;
  const double passingMatches = estimates.front().rows * passing / all;
  if (passingMatches > wantedRows) estimates.front().nanos *= wantedRows / passingMatches;
}

PathChoice PathChooser::choose(const CatalogVersion& version, const Cancellation& cancellation) {
  const auto wantedRows = static_cast<double>(countsOf(choice_.limitOffset, run_).end());
  for (Path& path : paths_) {
    for (Input& input : path.inputs) input.keys.reset();
    for (SearchInput& input : path.searches) input.matches.reset();
  }
  std::vector<PathEstimate> whole(paths_.size());
  std::vector<double> budgets(paths_.size(), cost::firstBudget / 8);
  // Keep measuring the path that looks cheapest, until that path has a complete estimate.
  while (true) {
    PathChoice pathChoice{0, whole};
    allowForEarlyEnds(pathChoice.estimates, wantedRows);
    allowForRanking(pathChoice.estimates, wantedRows, version);
    const auto costOf = [&](std::size_t path) {
      return pathChoice.estimates[path].nanos + (path > 0 ? cost::margin : 0);
    };
    for (std::size_t path = 1; path < paths_.size(); ++path) {
      if (costOf(path) < costOf(pathChoice.path)) pathChoice.path = path;
    }
    const std::size_t best = pathChoice.path;
    if (!whole[best].isLowerBound) return pathChoice;

    double cheapestKnown = std::numeric_limits<double>::infinity();
    for (std::size_t path = 0; path < paths_.size(); ++path) {
      if (!whole[path].isLowerBound) cheapestKnown = std::min(cheapestKnown, costOf(path));
    }
    // The path need only be measured until it costs more than a path whose estimate is complete.
    budgets[best] = std::max(std::min(budgets[best] * 8, cheapestKnown), budgets[best] * 2);
    whole[best] = estimate(paths_[best], budgets[best], wantedRows, version, cancellation);
  }
}

}  // namespace bennu
