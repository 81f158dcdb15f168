// What a scan reads and how, whatever holds the rows.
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
  bool isOrdered = false;  // Whether rows must come in key order, which merges the salt buckets.
  bool fillsCache = true;
  bool usesSegments = true;
  bool mayEndEarly = false;  // As under a small LIMIT. It then starts on rows, which start sooner.
};

// How one run of a scan has read its rows. A span that is in no chunk counts as a chunk of rows.
struct ScanCounts {
  std::atomic<std::uint64_t> chunksSkipped = 0;
  std::atomic<std::uint64_t> chunksFromSegments = 0;
  std::atomic<std::uint64_t> chunksFromRows = 0;
  std::atomic<std::uint64_t> patchRows = 0;
  std::atomic<std::uint64_t> rowGroupsSkipped = 0;
  std::atomic<std::uint64_t> rowGroupsRead = 0;
};

// What a scan reads, the same for each of its runs.
struct ScanShape {
  const Table* table = nullptr;
  const RowLayout* layout = nullptr;
  std::vector<ColumnId> columns;

  // The condition that the scan's keys stand for, if any. Rows are found by their keys, but a block
  // of segments that lies across a bound is tested with this.
  ExprPtr keyTest;
  std::vector<ColumnId> keyTestColumns;
  SlotLayout keyTestSlots;
  const RunValues* run = nullptr;

  // Both are on columns that the scan reads. The first is called only if a run meets a chunk.
  std::function<std::vector<ValueFilter>()> makeFilters;
  const TopNFilter* topNFilter = nullptr;

  ScanCounts* counts = nullptr;

  void count(std::atomic<std::uint64_t> ScanCounts::* counter, std::uint64_t amount = 1) const {
    if (counts) counts->*counter += amount;
  }
};

}  // namespace bennu
