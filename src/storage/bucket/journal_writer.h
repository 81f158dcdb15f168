#pragma once

#include <absl/functional/function_ref.h>

#include <set>

#include "base/common/cancellation.h"
#include "storage/bucket/checkpointer.h"
#include "storage/bucket/claim.h"

namespace bennu {

// Makes the edits of a database's one writer. An edit takes effect at once in memory and in the
// pending log. A thread then ships the edits to the bucket, one entry at a time, and tries for as
// long as it takes. This class is thread-safe.
class JournalWriter {
 public:
  // Keeps the objects of a blob from being collected as garbage before an edit names the blob.
  class Upload {
   public:
    explicit Upload(JournalWriter& writer);
    Upload(const Upload&) = delete;
    Upload& operator=(const Upload&) = delete;
    ~Upload();

    [[nodiscard]] std::uint64_t position() const { return *place_; }

   private:
    JournalWriter& writer_;
    std::multiset<std::uint64_t>::iterator place_;
  };

  // `directory` must outlive this object.
  JournalWriter(BucketDirectory& directory, Claim claim);
  JournalWriter(const JournalWriter&) = delete;
  JournalWriter& operator=(const JournalWriter&) = delete;
  ~JournalWriter();

  [[nodiscard]] const LocalFolder& folder() const { return folder_; }
  [[nodiscard]] std::chrono::milliseconds timeout() const { return directory_.bucket().timeout(); }
  [[nodiscard]] std::uint64_t unshippedBytes() const { return unshippedBytes_; }
  // Returns whether the last attempt to ship an entry has failed.
  [[nodiscard]] bool isFailing() const { return isFailing_; }
  [[nodiscard]] bool isReleased() const { return isReleased_; }
  // Throws TakenOver if this writer has found that another has replaced it.
  void requireClaim() const {
    if (isFenced_) failTakenOver();
  }

  // Sets the function that is told of failures for which no statement is waiting.
  void reportFailuresTo(FailureReporter::Listener listener) {
    failures_.setListener(std::move(listener));
  }

  void inspect(absl::FunctionRef<void(const FileTree& files)> inspector) const;
  // Dates the edit and makes it, or throws and changes nothing.
  void apply(Edit edit);
  // Makes the edits so far survive a loss of power.
  void syncLocally() const;

  // Waits until a commit may begin: shipping must not be far behind, nor failing if the commit is
  // going to wait for it. Throws Io at the timeout.
  void admit(bool willAwait, const Cancellation& cancellation);
  // Waits until the edits so far are in the bucket. Throws TakenOver if they never will be, and
  // CommitInDoubt at the timeout.
  void awaitShipped();
  // Ships the edits so far, and gives up the claim, as far as the store allows. A later edit is
  // shipped only if someone waits for it, and only if no other writer has come.
  void release() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  [[noreturn]] void failTakenOver() const;
  [[nodiscard]] std::string causeOfDelay() const;
  // Returns until when it is worth waiting for the store. Requires the mutex.
  [[nodiscard]] Clock::time_point deadline() const;
  [[nodiscard]] Checkpoint makeCheckpoint() const;

  // The shipping thread calls these, with the mutex held.
  void run();
  void gatherCommits(std::unique_lock<std::mutex>& lock);
  void shipEntry(std::unique_lock<std::mutex>& lock);
  // Returns false if the writer has been fenced, or is closing and cannot reach the store.
  [[nodiscard]] bool putUntilStored(std::unique_lock<std::mutex>& lock, const std::string& entry);
  void shortenPendingLog();

  BucketDirectory& directory_;
  FailureReporter failures_;
  LocalFolder folder_;
  const std::uint64_t holder_;
  const std::uint64_t nonce_ = randomId();
  const std::chrono::milliseconds retention_;

  mutable std::mutex mutex_;
  std::condition_variable hasWork_;
  std::condition_variable hasShipped_;
  PendingLog log_;
  JournalState state_;  // It has every edit, and the position of the last entry that was shipped.
  std::string queued_;  // The edits that are in no entry yet.
  Clock::time_point queuedAt_;
  std::uint64_t editsInEntries_;
  std::uint64_t editsShipped_;
  std::multiset<std::uint64_t> uploads_;
  // The number of commits that wait for the queued edits, and for the entry that is being shipped.
  std::size_t waitingForQueue_ = 0;
  std::size_t waitingForEntry_ = 0;
  std::size_t expectedCommits_ = 0;
  Clock::duration roundTrip_{0};
  std::string failure_;
  Clock::time_point failingSince_;
  bool isStopping_ = false;
  std::atomic<std::uint64_t> unshippedBytes_ = 0;
  std::atomic<bool> isFailing_ = false;
  std::atomic<bool> isFenced_ = false;
  std::atomic<bool> isReleased_ = false;

  GarbageCollector collector_;
  Checkpointer checkpointer_;
  std::thread thread_;
};

}  // namespace bennu
