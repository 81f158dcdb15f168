// The row operations that Bennu, raw RocksDB and SQLite all implement.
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

// Hashes the rows that were read, in order, at a cost too small to affect the timing.
class Digest {
 public:
  void add(std::int64_t date, const Values& values) {
    ++rows_;
    const std::int64_t packed = (values.core << 32) + (values.db << 16) + values.activeVisitor;
    hash_ = hash_ * 31 + static_cast<std::uint64_t>(date + packed);
  }

  // The '#' makes the hash text, so that it is compared exactly.
  [[nodiscard]] Answer answer() const {
    return {{std::to_string(rows_), '#' + std::to_string(hash_)}};
  }

 private:
  std::int64_t rows_ = 0;
  std::uint64_t hash_ = 0;
};

// The web-metrics table in one engine, for use by one thread. Every failure throws.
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
  // Reads the date and values of up to rangeRows rows, starting at `from`, whose keys differ from
  // `from` only in the date.
  virtual void readRange(const Key& from, Digest& digest) = 0;
  // Returns one row, which has the number of rows and the sum of each value column.
  [[nodiscard]] virtual Answer totals() = 0;

  void upsert(std::span<const Row> rows, std::size_t rowsPerCommit);
  // Upserts the first `tableRows` rows of the table, in batches.
  void load(std::int64_t tableRows);
};

}  // namespace bench::web_metrics
