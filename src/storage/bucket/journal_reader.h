#pragma once

#include <memory>
#include <mutex>

#include "storage/bucket/bucket_directory.h"

namespace bennu {

// The files of a database at one moment. While it is held, they are kept from the garbage
// collector.
struct Moment {
  FileTree files;
  std::uint64_t position = 0;
  // The last time at which this was known to be the latest state.
  mutable std::atomic<std::int64_t> latestAt = 0;
};

using MomentPtr = std::shared_ptr<const Moment>;

// Follows the journal of a database that another process may be writing. One thread at a time may
// use it.
class JournalReader {
 public:
  // Loads the latest state, or the state at `asOf`, which throws HistoryGone if that is no longer
  // kept. `directory` must outlive this object.
  JournalReader(BucketDirectory& directory, std::optional<std::int64_t> asOf);
  JournalReader(const JournalReader&) = delete;
  JournalReader& operator=(const JournalReader&) = delete;
  ~JournalReader();

  [[nodiscard]] const MomentPtr& latest() const { return latest_; }
  // Reads any new entries, unless the reader is of a past time. Call it a few times a second.
  void poll();

 private:
  void loadLatest();
  void loadAsOf(std::int64_t time);
  void readNewEntries();
  void publish(std::int64_t latestAt);
  // Holds a lease on the oldest moment that is in use, once the retention is about to stop covering
  // it.
  void renewLease() noexcept;

  BucketDirectory& directory_;
  bool isFixed_;
  JournalState state_;
  MomentPtr latest_;
  std::vector<std::weak_ptr<const Moment>> published_;  // Oldest first.
  std::int64_t verifiedAt_ = 0;

  const std::uint64_t id_ = randomId();
  std::string lease_;  // The key of the lease, if there is one.
  std::int64_t leasedAt_ = 0;
};

}  // namespace bennu
