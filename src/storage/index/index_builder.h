#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "storage/index/index_build.h"

namespace bennu {

// Builds, one at a time and on a thread of its own, the BUILDING indexes that no statement is
// building: those made with ASYNC, and those that a close or a crash cut short.
class IndexBuilder {
 public:
  // Reports a build that has failed. It must not throw.
  using FailureListener = std::function<void(const std::exception&)>;

  IndexBuilder(CatalogManager& catalogManager, CommitLocks& locks, MemoryBudget& budget,
               WorkerPool& pool, FailureListener onFailure);
  IndexBuilder(const IndexBuilder&) = delete;
  IndexBuilder& operator=(const IndexBuilder&) = delete;
  // Interrupts the build in progress, which starts again at the next opening.
  ~IndexBuilder();

  // Says that there may be work.
  void wake();

 private:
  [[nodiscard]] std::optional<BuildTarget> findUnclaimed(bool claims) const;
  void run();
  void build(BuildTarget target);
  // False if it has a new store, as the old one held the work of an earlier try.
  bool ensureEmpty(BuildTarget target);

  FailureListener onFailure_;
  Cancellation cancellation_;
  BuildResources resources_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool mayHaveWork_ = false;
  bool isStopping_ = false;
  std::thread thread_;  // Started when it is first needed.
};

}  // namespace bennu
