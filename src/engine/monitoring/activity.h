// Tracks the statements that one session is running, and counts those that it has finished.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "base/common/progress.h"

namespace bennu {

enum class StatementKind : std::uint8_t { Query, Write, Other };

// Each session has its own counters, so that sessions never contend for a cache line.
struct Counters {
  // Only one thread may add to a counter, but any thread may read it.
  class Counter {
   public:
    void add(std::uint64_t amount = 1) { value_.store(get() + amount, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t get() const { return value_.load(std::memory_order_relaxed); }

   private:
    std::atomic<std::uint64_t> value_ = 0;
  };

  // The upper bounds of the buckets of the latency histogram.
  static constexpr auto bucketMicros =
      std::to_array<std::int64_t>({10, 30, 100, 300, 1'000, 3'000, 10'000, 30'000, 100'000, 300'000,
                                   1'000'000, 10'000'000, 100'000'000});

  struct OfKind {
    Counter statements;
    Counter errors;
    Counter rows;
    Counter nanos;
    std::array<Counter, bucketMicros.size() + 1> buckets;  // The last bucket has no upper bound.
  };

  void add(const Counters& other);

  std::array<OfKind, 3> kinds;
  Counter commits;
  Counter conflicts;
  Counter planHits;
  Counter planMisses;
};

class Monitor;
class StatementTrace;

// One session's counters and running statements. Only the session's thread changes them, but
// Monitor reads them from other threads.
class Activity {
 public:
  // `monitor` must outlive this object.
  Activity(Monitor& monitor, std::string tenant);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

  [[nodiscard]] std::int64_t id() const { return id_; }
  [[nodiscard]] Counters& counters() { return counters_; }

 private:
  friend class Monitor;
  friend class StatementTrace;

  Monitor& monitor_;
  std::string tenant_;
  std::int64_t id_;
  Counters counters_;
  std::mutex mutex_;
  std::vector<const StatementTrace*> running_;
};

// Times the executions of one statement handle, each from its start until its last row is read.
class StatementTrace {
 public:
  using Clock = std::chrono::steady_clock;

  struct Times {
    Clock::duration parsing{0};
    Clock::duration planning{0};
  };

  [[nodiscard]] bool isRunning() const { return activity_ != nullptr; }

  // Does nothing if metrics are disabled. `activity` and `progress` must stay valid until finish().
  void start(Activity& activity, std::shared_ptr<const std::string> sql, StatementKind kind,
             const ProgressMeter& progress);
  // Stops the clock until resume(), so that time spent in the application is not counted.
  void pause() {
    if (isRunning() && !std::exchange(isPaused_, true)) busy_ += Clock::now() - resumed_;
  }
  void resume() {
    if (isRunning() && std::exchange(isPaused_, false)) resumed_ = Clock::now();
  }
  void addRows(std::int64_t rows) { rows_ += rows; }
  // Parsing happened before start(), so it is added to the measured time. Planning happened after
  // start(), so it is already included.
  void setTimes(const Times& times) { times_ = times; }
  void finish(int errorCode = 0, std::size_t statements = 1) noexcept;

 private:
  friend class Monitor;

  Activity* activity_ = nullptr;
  std::shared_ptr<const std::string> sql_;
  StatementKind kind_ = StatementKind::Other;
  const ProgressMeter* progress_ = nullptr;
  Clock::time_point started_;
  Clock::time_point resumed_;
  bool isPaused_ = false;
  Clock::duration busy_{0};
  Times times_;
  std::int64_t rows_ = 0;
};

}  // namespace bennu
