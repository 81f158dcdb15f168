#pragma once

#include <absl/functional/function_ref.h>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "storage/write_set/pending_rows.h"

namespace bennu {

// The uncommitted writes to one store.
//
// A write appends to a log. Only a read sorts the log into an immutable run, and runs of similar
// size are merged. So a reader can pin a view without copying, a savepoint is only a position in
// the log or a list of runs, and a transaction that alternates reads and writes pays O(log n) for
// each.
class PendingWrites {
 public:
  // Turns a Replayed row into one that can be spilled, whose bytes may be in `scratch`. Returns
  // false if the row turns out to write nothing.
  using Resolver = absl::FunctionRef<bool(PendingRow& row, std::string& scratch)>;

  [[nodiscard]] bool empty() const { return log_.empty() && state_.empty(); }
  [[nodiscard]] bool isSpilled() const { return !state_.spilled_.empty(); }
  [[nodiscard]] std::size_t bytesHeld() const;

  // Returns the arena that owns the bytes that the rows point to.
  [[nodiscard]] Arena& bytes() { return *bytes_; }
  // Returns the rows written since the last view(), in the order in which they were written.
  [[nodiscard]] std::vector<PendingRow>& log() { return log_; }

  // Savepoints are numbered by depth, from 1. Call markAt() before each write with the depth of the
  // innermost savepoint. rollBackTo() returns the `tag` from before the first write that it undoes,
  // or nothing if it undoes none. Both it and release() also apply to the savepoints inside theirs.
  void markAt(std::size_t depth, std::uint64_t tag);
  std::optional<std::uint64_t> rollBackTo(std::size_t depth);
  void release(std::size_t depth) noexcept;
  // Removes the rows from `size` on from the log, with the bytes from `mark` on.
  void truncateLog(std::size_t size, Arena::Mark mark);

  [[nodiscard]] PendingView view();
  // Returns all the rows, sorted, with one row for each key. The result is valid until the next
  // change. Requires that there are no savepoints, and that nothing has been spilled.
  [[nodiscard]] std::span<const PendingRow> sorted();

  // Moves all the rows to a file in `directory`, including those that savepoints can bring back.
  void spill(const std::filesystem::path& directory, Resolver resolve);

  // Discards all the writes. Views that are still held stay valid.
  void clear();

 private:
  struct Mark {
    std::size_t depth = 0;
    std::uint64_t tag = 0;
    std::size_t logSize = 0;
    Arena::Mark bytes;
    // The rows at the mark, once it no longer points into the log.
    std::optional<PendingView> state;
  };

  void freezeLog();
  void addRun(PendingView& state, PendingRun rows);
  void sortAndCombine(PendingRun& rows);
  static void mergeLastRuns(PendingView& state);
  static void mergeLastFiles(PendingView& state, const std::filesystem::path& directory);
  void combineBases(const PendingRow& older, PendingRow& newer);
  [[nodiscard]] PendingRow combine(const PendingRow& older, PendingRow newer);

  std::shared_ptr<Arena> bytes_ = std::make_shared<Arena>();
  std::vector<PendingRow> log_;
  PendingView state_;
  std::vector<Mark> marks_;  // The marks ascend by depth.
};

}  // namespace bennu
