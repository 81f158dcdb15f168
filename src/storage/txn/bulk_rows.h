#pragma once

#include <span>
#include <vector>

#include "base/common/external_sort.h"
#include "base/common/worker_pool.h"
#include "base/types/key_part.h"
#include "storage/write_set/pending_rows.h"

namespace bennu {

// Returns how much memory the sorts of one bulk commit may hold in total.
[[nodiscard]] std::size_t bulkSortBytes(const MemoryBudget& budget);

// One table's rows for a bulk commit, which are sorted on disk.
class BulkRows {
 public:
  explicit BulkRows(const ExternalSort::Resources& resources)
      : sort_(resources), writer_(sort_, bulkSortBytes(resources.budget) / 2) {}

  // Copies a row. When two rows have the same key, the later of two Upserts wins, a Replace
  // supersedes a Delete, and two Replaces are a duplicate key error.
  void add(const PendingRow& row);
  // Ends the adding, and cuts the rows into parts that can be committed in parallel.
  void finish(const WorkerPool& pool);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const ExternalSort& sort() const { return sort_; }
  [[nodiscard]] const std::vector<ExternalSort::Part>& parts() const { return parts_; }

  // The columns whose values in the Upserts are only defaults, in ascending order.
  std::vector<ColumnId> defaulted;

 private:
  ExternalSort sort_;
  ExternalSort::Writer writer_;
  std::vector<ExternalSort::Part> parts_;
  std::string record_;
  std::uint64_t size_ = 0;
};

}  // namespace bennu
