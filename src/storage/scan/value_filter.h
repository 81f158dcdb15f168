// A filter pushed down to a scan, which says that only rows with certain values in a column are
// needed. The scan drops other rows where that is cheap, so whoever supplied the filter must still
// test the rows that it receives.
#pragma once

#include <atomic>
#include <mutex>

#include "storage/codec/key_set.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {

class ValueFilter {
 public:
  // `values` is a set of one-part keys, encoded with boundsPartOf() for the column's type.
  // `isOnlyUse` says that the column is read only to test whether its value is in that set.
  ValueFilter(ColumnId column, KeySet values, bool isOnlyUse = false);

  [[nodiscard]] ColumnId column() const { return column_; }

  // Returns false only if no row of the chunk's segments passes.
  [[nodiscard]] bool mayPass(const ChunkHeader& header) const;
  // Returns false only if none of the `rows` rows that the zone map describes passes.
  [[nodiscard]] bool mayPass(const ZoneMap& summary, std::uint64_t rows) const;
  // Returns true only if the chunk's values are interchangeable: all of them pass, and the column
  // is read for no other purpose.
  [[nodiscard]] bool passesWholeChunk(const ChunkHeader& header) const;

  [[nodiscard]] bool passesNull() const { return passesNull_; }
  // Returns the smallest span that contains the non-NULL values, or nullopt if there are none.
  [[nodiscard]] const std::optional<KeySpan>& bounds() const { return bounds_; }

 private:
  ColumnId column_;
  KeySet values_;
  bool isOnlyUse_;
  bool passesNull_ = true;
  std::optional<KeySpan> bounds_;
};

// A filter that becomes stricter while the scan runs, as the cut-off of a top-N sort does. This
// class is thread-safe.
class TopNFilter {
 public:
  // Returns a number that rises each time that a filter is set. Zero means that there is no filter.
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
