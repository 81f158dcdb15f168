// Describes what a scan reads and how, regardless of where the rows are stored.
#pragma once

#include <atomic>
#include <functional>
#include <vector>

#include "base/expr/evaluator.h"
#include "base/schema/table.h"
#include "storage/scan/value_filter.h"

namespace bennu {

struct ScanOptions {
  Direction direction = Direction::Forward;
  // Whether rows must come in key order, which requires merging the salt buckets.
  bool isOrdered = false;
  bool fillsCache = true;
  bool usesSegments = true;
  // Whether the scan may stop early, as under a small LIMIT. Such a scan begins with rows rather
  // than segments, because rows have a lower start-up cost.
  bool mayEndEarly = false;
};

// Counts how one execution of a scan read its rows. A span that is outside any chunk counts towards
// `chunksFromRows`.
struct ScanCounts {
  std::atomic<std::uint64_t> chunksSkipped = 0;
  std::atomic<std::uint64_t> chunksFromSegments = 0;
  std::atomic<std::uint64_t> chunksFromRows = 0;
  std::atomic<std::uint64_t> patchRows = 0;
  std::atomic<std::uint64_t> rowGroupsSkipped = 0;
  std::atomic<std::uint64_t> rowGroupsRead = 0;
};

// The part of a scan's description that is the same for every execution.
struct ScanShape {
  const Table* table = nullptr;
  const RowLayout* layout = nullptr;
  std::vector<ColumnId> columns;

  // The predicate that the scan's keys represent, if any. Rows are found by key, but a block of
  // segments that straddles a bound is filtered with this predicate.
  ExprPtr keyTest;
  std::vector<ColumnId> keyTestColumns;
  SlotLayout keyTestSlots;
  // Conditions on `columns`, which read them by `slots`. The scan may drop the rows that fail one.
  std::span<const ExprPtr> earlyFilters;
  SlotLayout slots;
  const RunValues* run = nullptr;

  // Both kinds of filter apply to columns that the scan reads. `makeFilters` is called only if an
  // execution reaches a chunk or a row group.
  std::function<std::vector<ValueFilter>()> makeFilters;
  const TopNFilter* topNFilter = nullptr;

  ScanCounts* counts = nullptr;

  void count(std::atomic<std::uint64_t> ScanCounts::* counter, std::uint64_t amount = 1) const {
    if (counts) counts->*counter += amount;
  }
};

}  // namespace bennu
