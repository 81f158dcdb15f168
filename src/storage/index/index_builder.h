#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "storage/index/index_build.h"

namespace bennu {

// Builds the BUILDING indexes that no statement is building: indexes created with ASYNC, and
// indexes whose build was interrupted by a close or a crash. It builds them one at a time, on its
// own thread.
class IndexBuilder {
 public:
  // Reports a build that has failed. It must not throw.
  using FailureListener = std::function<void(const std::exception&)>;

  // Rebuilds the stale indexes before it returns.
  IndexBuilder(CatalogManager& catalogManager, MemoryBudget& budget, WorkerPool& pool,
               FailureListener onFailure);
  IndexBuilder(const IndexBuilder&) = delete;
  IndexBuilder& operator=(const IndexBuilder&) = delete;
  // Interrupts the build in progress, which starts again when the database is next opened.
  ~IndexBuilder();

  // Interrupts the build in progress, and starts no other.
  void stop();

  // Tells the builder that there may be an index to build.
  void wake();

 private:
  // Finds a BUILDING index that no thread is building. With `marksTaken`, also marks it as taken.
  [[nodiscard]] std::optional<BuildTarget> findUnclaimed(bool marksTaken) const;
  void rebuildStaleIndexes();
  void run();
  void build(BuildTarget target);
  // Returns true if the index's store is empty. If the store holds entries from an earlier attempt,
  // gives the index a new store and returns false. Also returns false if the index is gone.
  bool ensureEmpty(BuildTarget target);

  FailureListener onFailure_;
  Cancellation cancellation_;
  LockOwner locks_;
  BuildResources resources_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool mayHaveWork_ = false;
  bool isStopping_ = false;
  std::thread thread_;  // The thread is started when it is first needed.
};

}  // namespace bennu
