#pragma once

#include <absl/functional/function_ref.h>
#include <memory>
#include <vector>

#include "base/types/row_set.h"
#include "execution/pipeline/spilled_partitions.h"

namespace bennu {

// The values of a DISTINCT call that have been moved to disk, each with the number of its group.
// The same value may be there many times. Merging groups copies no values, but only notes what the
// groups are now called.
class SpilledValues {
 public:
  // The rows have `types`, and the first column is the group.
  SpilledValues(std::vector<DataType> types, ExecutionContext& context)
      : types_(std::move(types)), context_(context) {}

  [[nodiscard]] bool empty() const { return parts_.empty(); }
  [[nodiscard]] std::size_t bytesHeld() const;

  void add(const RowSet& rows);
  // Works like Accumulator::merge().
  void merge(const SpilledValues& other, std::span<const RowIndex> from,
             std::span<const RowIndex> to);
  // Calls `visit` with sets of rows that have no row in common, and together have all the rows.
  void forEachSet(absl::FunctionRef<void(const RowSet&)> visit) const;

  // Completes the writing. Call it before this object is merged from or read.
  void finish();

 private:
  struct Part {
    std::shared_ptr<SpilledPartitions> rows;
    // The present number of each group that `rows` names. It is empty if the numbers are unchanged.
    std::vector<RowIndex> groups;
  };
  // The rows of a partition whose hashes have certain bits.
  struct Subset {
    std::size_t partition = 0;
    std::uint64_t mask = 0;
    std::uint64_t bits = 0;
  };

  // Returns false if the set grows too large, and the subset can still be halved.
  bool collect(const Subset& subset, RowSet& set) const;

  std::vector<DataType> types_;
  ExecutionContext& context_;
  std::vector<Part> parts_;
  SpilledPartitions* open_ = nullptr;  // The part that add() writes to.
};

}  // namespace bennu
