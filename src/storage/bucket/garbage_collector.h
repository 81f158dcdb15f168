#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "storage/bucket/bucket_directory.h"
#include "storage/bucket/failure_reporter.h"

namespace bennu {

// The thread of a writer that deletes the objects which no moment within the retention needs, and
// no reader has leased. It makes requests only when a checkpoint has passed out of the retention.
class GarbageCollector {
 public:
  // This is told of the retired files that have been deleted.
  using Listener = std::function<void(const std::vector<std::string>& paths)>;

  // `claimed` is the state at which the writer made its claim.
  GarbageCollector(BucketDirectory& directory, const JournalState& claimed,
                   const FailureReporter& failures, Listener onDeleted);
  GarbageCollector(const GarbageCollector&) = delete;
  GarbageCollector& operator=(const GarbageCollector&) = delete;
  ~GarbageCollector() { stop(std::chrono::milliseconds(0)); }

  // Returns how often checkpoints are worth writing and garbage is worth collecting.
  [[nodiscard]] std::chrono::milliseconds interval() const { return retention_ / 24; }
  void noteCheckpoint(std::int64_t time);
  // Gives a collection that is due or running some time to finish, and ends the thread for good.
  void stop(std::chrono::milliseconds grace);

 private:
  void run();
  // Returns the time at which there will be more to collect, if there will be any.
  [[nodiscard]] std::optional<std::int64_t> collect();
  // Deletes the leases that have expired, and returns the oldest position that any other holds.
  [[nodiscard]] std::uint64_t oldestLeasedPosition();
  void deleteWhatPrecedes(const Checkpoint& base);
  // Deletes the objects of a folder that `isGarbage` accepts and whose positions are below `end`.
  void sweep(std::string_view folder, std::uint64_t end,
             const std::function<bool(const object_keys::Numbers&)>& isGarbage);
  void deleteObjects(const std::vector<object_keys::Numbers>& objects);

  BucketDirectory& directory_;
  std::uint64_t holder_;
  std::uint64_t claimedAt_;
  std::chrono::milliseconds retention_;
  const FailureReporter& failures_;
  Listener onDeleted_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<std::int64_t> dueAt_ = 0;
  bool isCollecting_ = false;
  std::atomic<bool> isStopping_ = false;
  std::thread thread_;
};

}  // namespace bennu
