#pragma once

#include <deque>
#include <mutex>

#include "execution/pipeline/row_spool.h"

namespace bennu {

// Returns the partition of a hash. `partitions` must be a power of two, up to 256. A hash table
// places a row by the low bits of its hash and tells rows apart by the high half, so the bits used
// here serve no other purpose.
[[nodiscard]] inline std::size_t partitionOf(std::uint64_t hash, std::size_t partitions) {
  return (hash >> 24) & (partitions - 1);
}

// Holds rows, partitioned by the hashes of their keys.
class SpilledPartitions {
 public:
  static constexpr std::size_t count = 64;

  // The rows go to disk. With `startsInMemory`, they do so only once a third of the budget is in
  // use.
  SpilledPartitions(const std::vector<DataType>& types, ExecutionContext& context,
                    bool startsInMemory = false);

  // Appends each row of `batch` to the partition that its `keys` select. Thread-safe.
  void add(const Batch& batch, std::span<const Vector> keys);
  void finish();

  [[nodiscard]] const RowSpool& partition(std::size_t index) const {
    return partitions_[index].rows;
  }
  // Returns the memory that the work on one partition may use while other threads work on other
  // partitions.
  [[nodiscard]] std::size_t bytesPerPartition() const { return bytesPerPartition_; }

 private:
  struct Partition {
    explicit Partition(RowSpool spool) : rows(std::move(spool)) {}

    RowSpool rows;
    std::mutex mutex;
  };

  std::deque<Partition> partitions_;
  std::size_t bytesPerPartition_;
  const MemoryBudget& memory_;
  std::shared_ptr<SpillArea> area_;
};

}  // namespace bennu
