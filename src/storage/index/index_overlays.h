#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "storage/scan/store_view.h"
#include "storage/table/commit_tracker.h"
#include "storage/write_set/spilling_map.h"

namespace bennu {

// The changes that a transaction's uncommitted rows make to the indexes of one table, so that it
// can read through those indexes.
//
// An overlay is built when its index is first read. From then on it is updated only for the rows
// that the transaction writes or rolls back, and for those of its rows that other commits change.
// So the cost of a read does not grow with the transaction.
class IndexOverlays {
 public:
  explicit IndexOverlays(const SpillSpace& space) : space_(space) {}

  // Returns the number of rows that have been noted so far.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  void noteWritten(std::span<const PendingRow> rows);
  // Notes that the writes from `position` on have been undone.
  void noteRolledBack(std::uint64_t position);

  // Returns the pending entries of an index. `rows` is the table with its uncommitted rows.
  // `commits` may be null if every call has the same snapshot.
  [[nodiscard]] PendingView view(const Table& table, const Index& index, const StoreView& rows,
                                 const std::shared_ptr<CommitTracker>& commits);
  // Returns whether so many writes have been noted that catchUp() should be called.
  [[nodiscard]] bool areFarBehind() const { return journalBytes_ > maxJournalBytes(); }
  // Updates all the overlays, and forgets the noted writes.
  void catchUp(const Table& table, const StoreView& rows,
               const std::shared_ptr<CommitTracker>& commits);

  void clear() noexcept;

 private:
  struct Overlay {
    explicit Overlay(const SpillSpace& space) : entries(space), entryOfRow(space) {}

    void refresh(const Table& table, const Index& index, const StoreView& rows,
                 std::vector<std::string> keys);

    SpillingMap entries;
    // The key or the document of each row's pending entry, which is empty if it has none.
    SpillingMap entryOfRow;
    std::int64_t definition = 0;  // The table's sequenceNumber.
    std::uint64_t position = 0;
    std::uint64_t sequence = 0;
    std::unique_ptr<CommitTracker::Watch> watch;
  };

  [[nodiscard]] std::size_t maxJournalBytes() const {
    return std::max(space_.budget.limit() / 64, std::size_t{256} << 10);
  }
  [[nodiscard]] std::uint64_t journalStart() const { return position_ - journal_.size(); }
  void addToJournal(std::string key);
  void clearJournal() noexcept;
  // Returns the rows whose entries may be out of date, or nothing if the overlay must be built
  // again.
  [[nodiscard]] std::optional<std::vector<std::string>> takeStaleRows(
      Overlay& overlay, const Table& table, const Snapshot& snapshot) const;

  const SpillSpace& space_;
  std::map<StoreId, std::unique_ptr<Overlay>> overlays_;
  // The keys of the last rows that were noted. They are kept only once an index has been read.
  std::vector<std::string> journal_;
  std::size_t journalBytes_ = 0;
  bool keepsJournal_ = false;
  std::uint64_t position_ = 0;
};

}  // namespace bennu
