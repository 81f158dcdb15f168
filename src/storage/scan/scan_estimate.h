#pragma once

#include <optional>

#include "storage/codec/buckets.h"
#include "storage/table/store.h"

namespace bennu {

// What a scan of these keys would read in the store, by the guideposts. Nothing if they were never
// collected.
[[nodiscard]] std::optional<DataSize> estimateScan(const Guideposts& guideposts,
                                                   const RowLayout& layout, const ScanKeys& wanted);

// What it would read in archives.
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

// How far measureScan() may count.
struct MeasureLimits {
  std::uint64_t rows = 0;
  std::uint64_t seeks = 0;
  bool skipsLeadingColumn = false;
  bool mayEstimate = false;  // Counting would cost as much as the scan, so a rough figure will do.
};

// What a scan of these keys would take in the store: by the guideposts where they can tell, and
// else by counting what is committed now.
[[nodiscard]] ScanSize measureScan(Store& store, const RowLayout& layout, const ScanKeys& wanted,
                                   const MeasureLimits& limits, const Cancellation& cancellation);

}  // namespace bennu
