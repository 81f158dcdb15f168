#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "storage/write_set/pending_rows.h"

namespace bennu {

// The uncommitted writes to one store.
//
// A write is an append to a log. Only when someone reads is the log sorted into an immutable run,
// and runs of like size are merged. So a reader pins a view without copying, and a transaction
// that alternates reads and writes pays log n for each.
class PendingWrites {
 public:
  struct Savepoint {
    std::size_t rows = 0;
    Arena::Mark bytes;
  };

  [[nodiscard]] bool empty() const { return log_.empty() && runs_.empty(); }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Holds what rows point to.
  [[nodiscard]] Arena& bytes() { return *bytes_; }
  // The rows written since the last view(), in order.
  [[nodiscard]] std::vector<PendingRow>& log() { return log_; }

  // Between these two, view() must not be called.
  [[nodiscard]] Savepoint savepoint() const { return {log_.size(), bytes_->mark()}; }
  void rollBackTo(const Savepoint& savepoint);

  [[nodiscard]] PendingView view();
  // All the rows, sorted, and one for each key. Valid until the next change.
  [[nodiscard]] std::span<const PendingRow> sorted();
  // Views that are still held stay valid.
  void clear();

 private:
  void sortLog();
  void mergeLastRuns();
  void combineBases(const PendingRow& older, PendingRow& newer);
  [[nodiscard]] PendingRow combine(const PendingRow& older, PendingRow newer);

  std::shared_ptr<Arena> bytes_ = std::make_shared<Arena>();
  std::vector<PendingRow> log_;
  std::vector<std::shared_ptr<const PendingRun>> runs_;
};

}  // namespace bennu
