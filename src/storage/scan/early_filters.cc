#include "storage/scan/early_filters.h"

#include <algorithm>
#include <chrono>

#include "base/common/error.h"
#include "base/types/vector_loops.h"

namespace bennu {

EarlyFilters::EarlyFilters(const ScanShape& shape)
    : batch_{std::vector<Vector>(shape.columns.size())} {
  for (const ExprPtr& condition : shape.earlyFilters) {
    Filter& filter = filters_.emplace_back(Evaluator::compile(condition, shape.slots, *shape.run));
    forEachColumn(*condition, [&](const expr::Column& column) {
      const std::size_t position = shape.slots.positionOf(column.slot);
      if (std::ranges::count(filter.columns, position) == 0) filter.columns.push_back(position);
    });
    // The rows that pass a WHERE clause here are tested against it again, which a runtime filter is
    // not.
    filter.maxPassing = condition->as<expr::InRuntimeFilter>() ? 0.75 : 0.45;
  }
}

Selection EarlyFilters::apply(std::span<Segment* const> segments, std::size_t block, Selection rows,
                              RowIndex* out) {
  constexpr std::size_t blocksPerRound = 8;
  ++blocksSeen_;
  if (blocksSeen_ % blocksPerRound == 0 || blocksSeen_ == 2) adapt();
  for (Filter& filter : filters_) {
    if (rows.empty()) break;
    if (filter.restsUntil > blocksSeen_) continue;
    const Selection kept = test(filter, segments, block, rows);
    if (static_cast<double>(kept.size()) > filter.maxPassing * static_cast<double>(rows.size()))
      continue;
    gatherValues(rows.data(), kept, out);
    rows = {out, kept.size()};
  }
  return rows;
}

// Returns the positions among `rows` of those that pass.
Selection EarlyFilters::test(Filter& filter, std::span<Segment* const> segments, std::size_t block,
                             Selection rows) {
  const auto start = std::chrono::steady_clock::now();
  batch_.size = rows.size();
  for (const std::size_t column : filter.columns)
    batch_.columns[column] = segments[column]->read(block, rows);
  Selection kept = allRows(rows.size());
  try {
    kept = filter.condition->filter(batch_, kept);
  } catch (const SQLException&) {
    // Another condition may drop the offending row first. If not, the filter above the scan fails
    // too.
    filter.restsUntil = SIZE_MAX;
  }
  filter.tested += static_cast<double>(rows.size());
  filter.passed += static_cast<double>(kept.size());
  filter.nanos +=
      std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
  return kept;
}

void EarlyFilters::adapt() {
  constexpr std::size_t blocksOfRest = 120;
  constexpr double decay = 0.75;
  for (Filter& filter : filters_) {
    if (filter.restsUntil > blocksSeen_) continue;
    if (filter.passed > filter.maxPassing * filter.tested) {
      filter.restsUntil = blocksSeen_ + blocksOfRest;
      filter.tested = filter.passed = filter.nanos = 0;
    }
    for (double* measure : {&filter.tested, &filter.passed, &filter.nanos}) *measure *= decay;
  }
  std::ranges::sort(filters_, {}, &Filter::costOfDrop);
}

}  // namespace bennu
