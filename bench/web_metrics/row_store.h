// The work on single rows that Bennu, raw RocksDB and SQLite all do.
#pragma once

#include "harness/answer.h"
#include "web_metrics/data.h"

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace bench::web_metrics {

inline constexpr int rangeRows = 100;
inline constexpr std::size_t rowsPerBatch = 1'000;

// Sums up what was read, in order, at a cost too small to show in the timing.
class Digest {
 public:
  void add(std::int64_t date, const Values& values) {
    ++rows_;
    const std::int64_t packed = (values.core << 32) + (values.db << 16) + values.activeVisitor;
    hash_ = hash_ * 31 + static_cast<std::uint64_t>(date + packed);
  }

  // The hash is marked as text, so that it is compared exactly.
  [[nodiscard]] Answer answer() const {
    return {{std::to_string(rows_), '#' + std::to_string(hash_)}};
  }

 private:
  std::int64_t rows_ = 0;
  std::uint64_t hash_ = 0;
};

// The table in one engine, for one thread. Every failure throws.
class RowStore {
 public:
  RowStore() = default;
  RowStore(const RowStore&) = delete;
  RowStore& operator=(const RowStore&) = delete;
  virtual ~RowStore() = default;

  // Upserts the rows in one commit.
  virtual void commit(std::span<const Row> rows) = 0;
  // Reads the three values of the row with this key, if there is one.
  virtual void lookUp(const Key& key, Digest& digest) = 0;
  // Reads the date and values of up to rangeRows rows that share all but the date with `from`.
  virtual void readRange(const Key& from, Digest& digest) = 0;
  // One row: the number of rows and the sum of each value.
  [[nodiscard]] virtual Answer totals() = 0;

  void upsert(std::span<const Row> rows, std::size_t rowsPerCommit);
  // Upserts the first `tableRows` rows of the table, in batches.
  void load(std::int64_t tableRows);
};

}  // namespace bench::web_metrics
