#pragma once

#include <filesystem>

#include "base/common/job_queue.h"
#include "storage/bucket/bucket.h"
#include "storage/bucket/journal.h"
#include "storage/bucket/object_keys.h"

namespace bennu {

struct BucketOptions {
  static constexpr std::chrono::milliseconds defaultRetention = std::chrono::hours(24);

  std::string url;
  bool isReadOnly = false;
  bool takesOver = false;
  // Whether the database is a new copy, which nobody else can open until it is finished.
  bool isBackup = false;
  std::optional<std::int64_t> asOf;  // In milliseconds since 1970.
  std::optional<std::filesystem::path> localFolder;
  std::optional<std::uint64_t> cacheBytes;
  // If this is absent, the database keeps the retention that it has.
  std::optional<std::chrono::milliseconds> retention;
  std::chrono::milliseconds timeout = Bucket::defaultTimeout;

  bool operator==(const BucketOptions&) const = default;
};

// A prefix of a bucket that has been checked to hold a Bennu database. It stores and loads the
// objects of the journal, each with a checksum that also covers its key. An object that is missing
// or damaged causes a Corruption error that names it. This class is thread-safe.
class BucketDirectory {
 public:
  static constexpr int formatVersion = 2;

  // For a writer, an empty prefix becomes a new database, and a store that ignores conditional
  // writes is refused. Throws CannotOpen with the reason.
  explicit BucketDirectory(const BucketOptions& options);

  [[nodiscard]] const std::string& url() const { return url_; }
  [[nodiscard]] std::uint64_t databaseId() const { return databaseId_; }
  // Returns the time from which the database has a history.
  [[nodiscard]] std::int64_t createdAt() const { return createdAt_; }
  [[nodiscard]] Bucket& bucket() { return bucket_; }
  [[nodiscard]] JobQueue& requests() { return requests_; }

  [[noreturn]] void refuse(std::string_view reason) const;
  [[noreturn]] void failDamaged(std::string_view key) const;
  // Lets others open a backup.
  void finishBackup();

  // Lists one of the folders in object_keys.
  [[nodiscard]] std::vector<object_keys::Numbers> list(std::string_view folder,
                                                       const ObjectStore::Query& query = {}) const;
  // Returns the position of the newest checkpoint, or zero.
  [[nodiscard]] std::uint64_t checkpointedPosition() const;
  // Returns the position of the newest entry, or `known` if there is none after that.
  [[nodiscard]] std::uint64_t lastPosition(std::uint64_t known) const;

  // Returns false if the position has another entry. An attempt whose reply was lost counts.
  [[nodiscard]] bool putEntry(std::uint64_t position, std::string entry,
                              bool isRetried = true) const;
  [[nodiscard]] std::optional<JournalEntry> findEntry(std::uint64_t position) const;

  void putCheckpoint(const Checkpoint& checkpoint, std::int64_t time) const;
  // The result lacks the bytes of its saved logs.
  [[nodiscard]] Checkpoint getCheckpoint(const std::string& key) const;
  [[nodiscard]] Blob putLogPiece(std::uint64_t position, std::string bytes) const;

  // Returns the state at the newest checkpoint that was written by `until`, or the empty state.
  [[nodiscard]] JournalState loadCheckpoint(std::int64_t until = INT64_MAX);

  enum class End : std::uint8_t {
    Last,   // The state has every entry that there was.
    Time,   // The next edit is too late.
    Fence,  // A takeover has put its fence further on, and has not yet filled the gap before it.
  };
  // Applies the entries that follow `state`, as far as their edits are not later than `until`.
  End replay(JournalState& state, std::int64_t until = INT64_MAX);

 private:
  void create(bool isBackup);
  void readFormat(std::string_view content);
  [[nodiscard]] std::string formatText(bool isFinished) const;
  [[nodiscard]] std::uint64_t checksumOf(std::string_view key, std::string_view bytes) const;
  [[nodiscard]] std::string withChecksum(std::string_view key, std::string bytes) const;
  [[nodiscard]] std::optional<std::string> findChecked(std::string_view key) const;
  [[nodiscard]] std::string getChecked(std::string_view key) const;
  // Throws unless the entries from `first` to `last` are all fences or missing.
  void requireOnlyFences(std::uint64_t first, std::uint64_t last) const;

  std::string url_;
  Bucket bucket_;
  std::uint64_t databaseId_ = 0;
  std::int64_t createdAt_ = 0;
  JobQueue requests_;
};

}  // namespace bennu
