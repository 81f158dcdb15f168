#pragma once

#include <future>

#include "storage/bucket/garbage_collector.h"

namespace bennu {

// Decides when a writer saves a checkpoint, and saves it in the background. One thread at a time
// may use it.
class Checkpointer {
 public:
  using Clock = std::chrono::steady_clock;

  // The references must outlive this object.
  Checkpointer(BucketDirectory& directory, GarbageCollector& collector,
               const FailureReporter& failures)
      : directory_(directory), collector_(collector), failures_(failures) {}
  Checkpointer(const Checkpointer&) = delete;
  Checkpointer& operator=(const Checkpointer&) = delete;
  ~Checkpointer() { wait(); }

  void noteEntry(std::size_t bytes);
  // Returns when the next checkpoint is due, which is never if no entry follows the last.
  [[nodiscard]] Clock::time_point dueAt() const;
  // Starts to save a state whose entries are all in the bucket. A failure only delays the next
  // opening.
  void start(Checkpoint checkpoint);
  void wait() const;

 private:
  void save(Checkpoint checkpoint);

  BucketDirectory& directory_;
  GarbageCollector& collector_;
  const FailureReporter& failures_;
  std::size_t entries_ = 0;
  std::size_t bytes_ = 0;
  Clock::time_point firstEntryAt_;
  // The pieces of the logs that earlier checkpoints have stored. Only save() uses this.
  std::map<std::string, std::vector<Blob>> savedLogs_;
  std::future<void> saving_;
};

}  // namespace bennu
