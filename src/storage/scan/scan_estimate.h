#pragma once

#include <optional>

#include "storage/codec/buckets.h"
#include "storage/table/store.h"

namespace bennu {

// Estimates from the guideposts how much a scan of these keys would read from the store. Returns
// nullopt if the guideposts were never collected.
[[nodiscard]] std::optional<DataSize> estimateScan(const Guideposts& guideposts,
                                                   const RowLayout& layout, const ScanKeys& wanted);

// The amount that a scan would read from archives.
struct ArchiveSize {
  std::uint64_t rows = 0;
  std::uint64_t buckets = 0;
};

[[nodiscard]] ArchiveSize estimateArchives(const RowLayout& layout, const ScanKeys& wanted);

struct ScanSize {
  std::uint64_t rows = 0;
  std::uint64_t seeks = 0;
  bool isLowerBound = false;
};

// The limits at which measureScan() stops counting, and what it may assume.
struct MeasureLimits {
  std::uint64_t rows = 0;
  std::uint64_t seeks = 0;
  bool skipsLeadingColumn = false;
  // Whether a rough estimate is enough, because counting would cost as much as the scan itself.
  bool mayEstimate = false;
};

// Returns the rows and seeks that a scan of these keys would need in the store. Uses the guideposts
// where they are precise enough, and otherwise counts the rows that are committed now.
[[nodiscard]] ScanSize measureScan(Store& store, const RowLayout& layout, const ScanKeys& wanted,
                                   const MeasureLimits& limits, const Cancellation& cancellation);

}  // namespace bennu
