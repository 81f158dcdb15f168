// Advice to a scan: only rows with certain values in a column are of use. The scan drops others
// where that is cheap, and whoever gave the advice still tests what comes.
#pragma once

#include <atomic>
#include <mutex>

#include "storage/codec/key_set.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

class ValueFilter {
 public:
  // `values` is a set of keys of the one part boundsPartOf(the column's type).
  // With `isOnlyUse`, the column is read just to test whether its value is in that set.
  ValueFilter(ColumnId column, KeySet values, bool isOnlyUse = false);

  [[nodiscard]] ColumnId column() const { return column_; }

  // False only if no row of the chunk's segments passes.
  [[nodiscard]] bool mayPass(const ChunkHeader& header) const;
  // The same for any rows that have a summary.
  [[nodiscard]] bool mayPass(const ColumnSummary& summary, std::uint64_t rows) const;
  // True only if any of the chunk's values would serve as well as another: all of them pass, and
  // nothing else is asked of them.
  [[nodiscard]] bool passesWholeChunk(const ChunkHeader& header) const;

  [[nodiscard]] bool passesNull() const { return passesNull_; }
  // The least span that holds the values other than NULL. Absent if there are none.
  [[nodiscard]] const std::optional<KeySpan>& bounds() const { return bounds_; }

 private:
  ColumnId column_;
  KeySet values_;
  bool isOnlyUse_;
  bool passesNull_ = true;
  std::optional<KeySpan> bounds_;
};

// A filter that gets stricter while the scan runs, as the cut-off of a top-N does. Thread-safe.
class TopNFilter {
 public:
  // Rises with each change. Zero means that there is no filter.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  [[nodiscard]] std::optional<ValueFilter> get() const {
    const std::scoped_lock lock(mutex_);
    return filter_;
  }

  void set(std::optional<ValueFilter> filter) {
    const std::scoped_lock lock(mutex_);
    version_ = filter ? version_ + 1 : 0;
    filter_ = std::move(filter);
  }

 private:
  mutable std::mutex mutex_;
  std::optional<ValueFilter> filter_;
  std::atomic<std::uint64_t> version_ = 0;
};

}  // namespace bennu
