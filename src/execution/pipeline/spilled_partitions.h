#pragma once

#include <deque>
#include <mutex>

#include "execution/pipeline/row_spool.h"

namespace bennu {

// `partitions` is a power of two up to 256. A hash table places a row by the low bits of its hash
// and tells rows apart by the high half, so these bits serve nothing else.
[[nodiscard]] inline std::size_t partitionOf(std::uint64_t hash, std::size_t partitions) {
  return (hash >> 24) & (partitions - 1);
}

// Rows on disk, split by the hashes of their keys.
class SpilledPartitions {
 public:
  static constexpr std::size_t count = 64;

  SpilledPartitions(const std::vector<DataType>& types, ExecutionContext& context);

  // Thread-safe.
  void add(const Batch& batch, std::span<const Vector> keys);
  void finish();

  [[nodiscard]] const RowSpool& partition(std::size_t index) const {
    return partitions_[index].rows;
  }
  // The memory that the work on one may take, while other threads work on others.
  [[nodiscard]] std::size_t bytesForOne() const { return bytesForOne_; }

 private:
  struct Partition {
    explicit Partition(RowSpool spool) : rows(std::move(spool)) {}

    RowSpool rows;
    std::mutex mutex;
  };

  std::deque<Partition> partitions_;
  std::size_t bytesForOne_;
};

}  // namespace bennu
