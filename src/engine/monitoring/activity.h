// What one session is doing, and what it has done.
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

// Each session has its own, so that counting never makes one wait for another's cache line.
struct Counters {
  // One thread adds to it, and any may read it.
  class Counter {
   public:
    void add(std::uint64_t amount = 1) { value_.store(get() + amount, std::memory_order_relaxed); }
    [[nodiscard]] std::uint64_t get() const { return value_.load(std::memory_order_relaxed); }

   private:
    std::atomic<std::uint64_t> value_ = 0;
  };

  static constexpr auto bucketMicros =
      std::to_array<std::int64_t>({10, 30, 100, 300, 1'000, 3'000, 10'000, 30'000, 100'000, 300'000,
                                   1'000'000, 10'000'000, 100'000'000});

  struct OfKind {
    Counter statements;
    Counter errors;
    Counter rows;
    Counter nanos;
    std::array<Counter, bucketMicros.size() + 1> buckets;  // The last has no bound.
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

// For one session's thread, but for what Monitor reads.
class Activity {
 public:
  // `monitor` must outlive it.
  Activity(Monitor& monitor, std::string tenant);
  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;
  ~Activity();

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

// Follows the runs of one statement handle, each from its start until its last row is read.
class StatementTrace {
 public:
  using Clock = std::chrono::steady_clock;

  struct Times {
    Clock::duration parsing{0};
    Clock::duration planning{0};
  };

  [[nodiscard]] bool isRunning() const { return activity_ != nullptr; }

  // Does nothing if the database keeps no metrics. The references must last until finish().
  void start(Activity& activity, std::shared_ptr<const std::string> sql, StatementKind kind,
             const ProgressMeter& progress);
  // The time until resume() is the caller's.
  void pause() {
    if (isRunning() && !std::exchange(isPaused_, true)) busy_ += Clock::now() - resumed_;
  }
  void resume() {
    if (isRunning() && std::exchange(isPaused_, false)) resumed_ = Clock::now();
  }
  void addRows(std::int64_t rows) { rows_ += rows; }
  // The parsing came before its start, and the planning after.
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
