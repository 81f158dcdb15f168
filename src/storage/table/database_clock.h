#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>

#include "storage/kv/storage.h"
#include "storage/kv/write_batch.h"

namespace bennu {

// The time of one database, in milliseconds since 1970. It never goes back, even when the database
// is reopened, because expired rows would return and new versions would look old. It is the
// wall-clock time, unless that has stepped back. It then runs a little slower than real time until
// the wall clock has caught up. This class is thread-safe.
class DatabaseClock {
 public:
  explicit DatabaseClock(Storage& storage);

  [[nodiscard]] std::int64_t now();
  void raiseTo(std::int64_t time);

  // Adds the time to the batch of a commit, so that it is as durable as that commit.
  void addTo(WriteBatch& batch);
  // Stores the time by itself, if it has advanced since it was last stored.
  void store(Durability durability);
  // Stores the time if the stored one lags by more than `lag` milliseconds. Errors are ignored.
  void storeIfBehind(std::int64_t lag) noexcept;
  // Returns the number of writes that have stored only the time.
  [[nodiscard]] std::uint64_t writeCount() const { return writeCount_; }

 private:
  [[nodiscard]] std::int64_t nowAheadOfWallClock();

  Storage& storage_;
  std::atomic<std::int64_t> latest_ = 0;
  std::atomic<std::int64_t> stored_ = 0;
  std::atomic<std::uint64_t> writeCount_ = 0;

  // The period in which the clock is ahead: when it began, and the last time that it produced.
  std::mutex aheadMutex_;
  std::chrono::steady_clock::time_point aheadSince_;
  std::int64_t aheadFrom_ = 0;
  std::int64_t aheadUntil_ = 0;
};

}  // namespace bennu
