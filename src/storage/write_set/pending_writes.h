#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "storage/write_set/pending_rows.h"

namespace bennu {

// The uncommitted writes to one store.
//
// A write appends to a log. Only a read sorts the log into an immutable run, and runs of similar
// size are merged. So a reader can pin a view without copying, and a transaction that alternates
// reads and writes pays O(log n) for each.
class PendingWrites {
 public:
  struct Savepoint {
    std::size_t rows = 0;
    Arena::Mark bytes;
  };

  [[nodiscard]] bool empty() const { return log_.empty() && runs_.empty(); }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Returns the arena that owns the bytes that the rows point to.
  [[nodiscard]] Arena& bytes() { return *bytes_; }
  // Returns the rows written since the last view(), in the order in which they were written.
  [[nodiscard]] std::vector<PendingRow>& log() { return log_; }

  // view() must not be called between savepoint() and rollBackTo().
  [[nodiscard]] Savepoint savepoint() const { return {log_.size(), bytes_->mark()}; }
  void rollBackTo(const Savepoint& savepoint);

  [[nodiscard]] PendingView view();
  // Returns all the rows, sorted, with one row for each key. The result is valid until the next
  // change.
  [[nodiscard]] std::span<const PendingRow> sorted();
  // Discards all the writes. Views that are still held stay valid.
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
