#pragma once

#include <bennu/statement.h>

#include <atomic>
#include <chrono>
#include <mutex>

namespace bennu::server {

// Lets other threads cancel the statement that a session is running.
class Interrupter {
 public:
  using Clock = std::chrono::steady_clock;

  // Makes a statement cancellable for the lifetime of this object.
  class Running {
   public:
    Running(Interrupter& interrupter, StatementBase* statement) : interrupter_(interrupter) {
      interrupter_.watch(statement);
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running() { interrupter_.watch(nullptr); }

   private:
    Interrupter& interrupter_;
  };

  void cancel() {
    const std::scoped_lock lock(mutex_);
    if (running_) running_->cancel();
  }

  void shutDown() {
    isShuttingDown_ = true;
    cancel();
  }
  [[nodiscard]] bool isShuttingDown() const { return isShuttingDown_; }

  // The server stops reading from a client that has sent nothing by this time.
  void setIdleDeadline(Clock::time_point deadline) { idleDeadline_ = deadline; }
  [[nodiscard]] bool isPastIdleDeadline() const {
    return Clock::now() > idleDeadline_.load() || (isOutdated_ && isIdle_);
  }

  // Ends the session when it next waits for a statement, because the server has been promoted.
  void endWhenIdle() { isOutdated_ = true; }
  [[nodiscard]] bool isOutdated() const { return isOutdated_; }
  void setIdle(bool isIdle) { isIdle_.store(isIdle, std::memory_order_relaxed); }

 private:
  void watch(StatementBase* statement) {
    const std::scoped_lock lock(mutex_);
    running_ = statement;
  }

  std::mutex mutex_;
  StatementBase* running_ = nullptr;
  std::atomic<bool> isShuttingDown_ = false;
  std::atomic<bool> isOutdated_ = false;
  std::atomic<bool> isIdle_ = false;
  std::atomic<Clock::time_point> idleDeadline_ = Clock::time_point::max();
};

}  // namespace bennu::server
