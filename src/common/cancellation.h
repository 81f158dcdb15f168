#pragma once

#include <atomic>
#include <chrono>

#include "common/error.h"

namespace bennu {

// Tells long work when to stop: on request, or at a deadline.
class Cancellation {
 public:
  // Begins a run, while nothing is checking. A timeout of zero is none.
  void start(std::chrono::nanoseconds timeout) {
    cancelled_.store(false, std::memory_order_relaxed);
    timeout_ = timeout;
    if (timeout.count() > 0) started_ = std::chrono::steady_clock::now();
  }

  // May be called from any thread.
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }

  // For a library that watches a flag. It is set once cancel() has been called.
  [[nodiscard]] std::atomic<bool>* flag() const { return &cancelled_; }

  // Throws if the work should stop. Call it about once a batch.
  void check() const {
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
  std::chrono::nanoseconds timeout_{0};
  std::chrono::steady_clock::time_point started_;
};

}  // namespace bennu
