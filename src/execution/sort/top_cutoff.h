// Tells the scan below a top-N which rows can no longer get in, so that it skips them, and whole
// chunks of them.
#pragma once

#include <mutex>
#include <optional>

#include "sql/physical/plan.h"
#include "storage/scan/value_filter.h"

namespace bennu {

// Thread-safe.
class TopCutoff {
 public:
  // Null unless the sort has a limit, and its first key is a column of a scan just below it.
  [[nodiscard]] static std::unique_ptr<TopCutoff> of(const plan::Sort& sort);

  TopCutoff(const Column& column, const SortKey& key) : column_(column), key_(key) {}

  [[nodiscard]] const TopNFilter& filter() const { return filter_; }

  void clear();
  // Says that enough rows have been seen whose first key is at or before `value`.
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
