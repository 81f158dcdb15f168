#pragma once

#include <memory>
#include <vector>

#include "storage/columnar/segment.h"
#include "storage/scan/scan_shape.h"

namespace bennu {

// Tests the rows of a block against a scan's conditions, decoding each condition's columns only for
// the rows that have passed the earlier ones. It measures the conditions as it goes, runs the most
// productive first, and rests those that drop few rows. This class is not thread-safe.
class EarlyFilters {
 public:
  explicit EarlyFilters(const ScanShape& shape);

  // Returns a subset of `rows` that has every row that passes. `segments` has the segment of each
  // of the scan's columns. `out` is used as in keepFlagged().
  Selection apply(std::span<Segment* const> segments, std::size_t block, Selection rows,
                  RowIndex* out);

 private:
  struct Filter {
    std::unique_ptr<Evaluator> condition;
    std::vector<std::size_t> columns;
    double maxPassing = 0;  // The filter is of no use if a greater fraction of the rows passes.
    std::size_t restsUntil = 0;
    // What it has done lately. Older blocks count for less.
    double tested = 0;
    double passed = 0;
    double nanos = 0;

    [[nodiscard]] double costOfDrop() const { return nanos / (tested - passed + 1); }
  };

  Selection test(Filter& filter, std::span<Segment* const> segments, std::size_t block,
                 Selection rows);
  void adapt();

  std::vector<Filter> filters_;
  std::size_t blocksSeen_ = 0;
  Batch batch_;
};

}  // namespace bennu
