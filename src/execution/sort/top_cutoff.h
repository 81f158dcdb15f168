// Maintains the top-N filter, which tells the scan below a sort with a LIMIT which rows can no
// longer be in the result. The scan then skips those rows, and whole chunks of them.
#pragma once

#include <mutex>
#include <optional>

#include "sql/physical/plan.h"
#include "storage/scan/value_filter.h"

namespace bennu {

// Tracks the best cut-off that any thread has reached. Thread-safe.
class TopCutoff {
 public:
  // Returns null unless the sort has a limit, and its first key is a column of a scan that only
  // filters, projections and choices separate from the sort.
  [[nodiscard]] static std::unique_ptr<TopCutoff> of(const plan::Sort& sort);

  TopCutoff(const Column& column, const SortKey& key) : column_(column), key_(key) {}

  [[nodiscard]] const TopNFilter& filter() const { return filter_; }

  void clear();
  // Reports that enough rows have been seen whose first sort key is at or before `value`.
  void offer(const Value& value);

 private:
  [[nodiscard]] bool comesBefore(const Value& one, const Value& other) const;

  const Column& column_;
  const SortKey& key_;
  std::mutex mutex_;
  std::optional<Value> cutoff_;
  TopNFilter filter_;
};

}  // namespace bennu
