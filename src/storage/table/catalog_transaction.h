#pragma once

#include <absl/functional/function_ref.h>
#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "storage/locks/lock_owner.h"
#include "storage/table/catalog_manager.h"
#include "storage/table/table_latches.h"

namespace bennu {

// Thrown when a statement has waited for a lock, and what it read before is out of date. The
// statement is undone and run again, and keeps its locks.
struct StatementRestart : std::exception {};

// A range partition whose rows are deleted when its transaction commits.
struct DroppedRange {
  TablePtr table;  // The definition from just before the range was dropped.
  RangeId range = noRange;
};

// One connection's own version of the catalog: the published version, with the connection's
// temporary tables and its uncommitted DDL laid over it. The connection holds a lock on each object
// that it has changed, so its changes can be laid over any later version too. It is not
// thread-safe.
class CatalogTransaction {
 public:
  // The uncommitted changes. A state never changes once it is shared.
  struct State {
    CatalogVersionPtr version;
    // The number of the published version that `version` is based on.
    std::uint64_t baseNumber = 0;
    ChangedObjects changed;
    PersistentMap<TableId, bool> temporaryTables;
    // The number of edits, which is zero if the state only holds committed temporary tables.
    std::size_t edits = 0;
    std::optional<std::int64_t> time;  // The time of the changes, if it is not that of the commit.
  };

  struct Savepoint {
    std::shared_ptr<const State> state;
    std::size_t newStores = 0;
    std::size_t droppedRanges = 0;
    std::size_t actions = 0;
  };

  CatalogTransaction(CatalogManager& manager, LockOwner& locks)
      : manager_(manager), locks_(locks) {}
  CatalogTransaction(const CatalogTransaction&) = delete;
  CatalogTransaction& operator=(const CatalogTransaction&) = delete;
  // Rolls back, and drops the temporary tables.
  ~CatalogTransaction();

  [[nodiscard]] CatalogManager& manager() const { return manager_; }
  [[nodiscard]] LockOwner& locks() const { return locks_; }

  // Returns a published version as this connection sees it.
  [[nodiscard]] CatalogVersionPtr over(CatalogVersionPtr published) {
    return state_ ? rebased(*published) : std::move(published);
  }
  [[nodiscard]] CatalogVersionPtr latest() { return over(manager_.current()); }
  [[nodiscard]] bool hasChanges() const { return state_ && state_->edits > 0; }
  [[nodiscard]] bool hasChangesSince(const Savepoint& savepoint) const {
    return state_ && state_->edits > (savepoint.state ? savepoint.state->edits : 0);
  }
  [[nodiscard]] bool hasChanged(TableId table) const {
    return state_ &&
           (state_->changed.tables.contains(table) || state_->temporaryTables.contains(table));
  }
  [[nodiscard]] bool isNewStore(StoreId id) const {
    return std::ranges::count(newStores_, id, &NewStore::first) > 0;
  }
  [[nodiscard]] const std::vector<DroppedRange>& droppedRanges() const { return droppedRanges_; }

  // Schedules work for when the transaction has committed and released its locks.
  void afterCommit(std::function<void()> action) { actions_.push_back(std::move(action)); }

  [[nodiscard]] Savepoint savepoint() const {
    return {state_, newStores_.size(), droppedRanges_.size(), actions_.size()};
  }
  void rollBackTo(const Savepoint& savepoint) noexcept;
  void rollback() noexcept { rollBackTo({committed_}); }

  // A commit has three steps. First the caller takes the latches that addLatches() names. Then
  // publish() adds the changes to `batch`, and calls `write` to store it. Once the latches have
  // been released, finishCommit() drops what the catalog no longer names, and returns the scheduled
  // work.
  void addLatches(TableLatches& latches) const;
  void publish(WriteBatch& batch, absl::FunctionRef<void()> write);
  [[nodiscard]] std::vector<std::function<void()>> finishCommit() noexcept;
  // Returns whether publish() has anything to store, which must then be synced.
  [[nodiscard]] bool hasDurableChanges() const;

  // Deletes files from a store's summary and from the disk, once the commit has succeeded.
  void retireFiles(std::shared_ptr<Store> store, std::vector<FileRecord> records) {
    retiredFiles_.emplace_back(std::move(store), std::move(records));
  }

 private:
  friend class SchemaChange;

  using NewStore = std::pair<StoreId, std::shared_ptr<Store>>;

  [[nodiscard]] CatalogVersionPtr rebased(const CatalogVersion& published);
  // Returns the state that is left after a commit, or null if there are no temporary tables.
  [[nodiscard]] std::shared_ptr<const State> keptAfterCommit() const;
  void retireStoresOf(const CatalogVersion& before, const CatalogVersion& after,
                      const PersistentMap<TableId, bool>& tables);
  void drop(Store& store) noexcept;

  CatalogManager& manager_;
  LockOwner& locks_;
  std::shared_ptr<const State> committed_;
  // This is null if the connection sees the published version.
  std::shared_ptr<const State> state_;
  std::vector<NewStore> newStores_;
  std::vector<DroppedRange> droppedRanges_;
  std::vector<std::function<void()>> actions_;
  std::vector<std::shared_ptr<Store>> retiredStores_;
  std::vector<std::pair<std::shared_ptr<Store>, std::vector<FileRecord>>> retiredFiles_;
};

}  // namespace bennu
