// The measurements of one execution of a plan, for EXPLAIN ANALYZE.
#pragma once

#include <atomic>
#include <map>

#include "sql/physical/path_chooser.h"

namespace bennu {

struct NodeProfile {
  std::atomic<std::uint64_t> rows = 0;
  // The time spent in the node itself, excluding its input, summed over all threads.
  std::atomic<std::int64_t> nanos = 0;
  ScanCounts scan;
  std::atomic<std::uint64_t> spilledBytes = 0;
  PathChoice pathChoice;  // Set only for a plan::Choice.

  void reset() {
    rows = spilledBytes = scan.chunksSkipped = scan.chunksFromSegments = scan.chunksFromRows =
        scan.patchRows = 0;
    scan.rowGroupsSkipped = scan.rowGroupsRead = 0;
    nanos = 0;
  }
};

using Profile = std::map<const plan::Node*, NodeProfile>;

}  // namespace bennu
