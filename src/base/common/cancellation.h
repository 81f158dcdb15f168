#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "base/common/error.h"
#include "base/common/progress.h"

namespace bennu {

// Tells long-running work when to stop, either on request or at a deadline. It also holds the
// ProgressMeter to which that work reports.
class Cancellation {
 public:
  // Resets the state for a new execution. No thread may be calling check() at the time. A timeout
  // of zero means no timeout.
  void start(std::chrono::nanoseconds timeout) {
    cancelled_.store(false, std::memory_order_relaxed);
    progress_.start();
    timeout_ = timeout;
    if (timeout.count() > 0) started_ = std::chrono::steady_clock::now();
  }

  [[nodiscard]] ProgressMeter& progress() const { return progress_; }

  // Requests that the work stop. It may be called from any thread.
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }

  // Returns the flag that cancel() sets, for libraries that poll a flag.
  [[nodiscard]] std::atomic<bool>* flag() const { return &cancelled_; }

  // Makes check() also check `leader`, which may be null. This serves work that several statements
  // drive in turn, such as a cursor. The first call must come before any call of check().
  void follow(const Cancellation* leader) {
    if (!isFollower_) isFollower_ = true;
    const std::scoped_lock lock(leaderMutex_);
    leader_ = leader;
  }

  // Throws Cancelled or TimedOut if the work should stop. Call it about once per batch.
  void check() const {
    if (isFollower_) {
      const std::scoped_lock lock(leaderMutex_);
      if (leader_) leader_->check();
    }
    if (progress_.hasListener()) progress_.report();
    if (cancelled_.load(std::memory_order_relaxed)) {
      fail(ErrorCode::Cancelled, "The statement was cancelled.");
    }
    if (timeout_.count() > 0 && std::chrono::steady_clock::now() - started_ > timeout_) {
      fail(ErrorCode::TimedOut, "The statement took longer than its timeout of {:g} s.",
           std::chrono::duration<double>(timeout_).count());
    }
  }

 private:
  mutable std::atomic<bool> cancelled_ = false;
  mutable ProgressMeter progress_;
  std::chrono::nanoseconds timeout_{0};
  std::chrono::steady_clock::time_point started_;
  bool isFollower_ = false;
  mutable std::mutex leaderMutex_;
  const Cancellation* leader_ = nullptr;
};

}  // namespace bennu
