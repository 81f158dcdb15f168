#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

namespace bennu {

// Lets only a few threads at a time do a piece of work. Hundreds of runnable threads would preempt
// each other while they hold locks, and leave a writer or a compaction almost no share of the
// cores. Those that wait are let in in order, each for about a `turn`, as a switch of threads costs
// as much as a short query. Work that outlasts a turn gives up its place and goes on, so slow work
// holds nobody up for long. Thread-safe.
class Turnstile {
 public:
  using Clock = std::chrono::steady_clock;

  Turnstile(std::size_t places, Clock::duration turn);

  // Waits for a place, and holds it while it lives.
  class Pass {
   public:
    explicit Pass(Turnstile& turnstile) : turnstile_(turnstile) { turnstile.enter(this); }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { turnstile_.leave(this); }

   private:
    Turnstile& turnstile_;
  };

 private:
  struct Holder {
    const Pass* pass;
    Clock::time_point since;
  };

  struct Waiter {
    const Pass* pass = nullptr;
    std::condition_variable admission;
  };

  void enter(const Pass* pass);
  void leave(const Pass* pass) noexcept;

  // These require the lock.
  [[nodiscard]] bool findPlace(Clock::time_point now) noexcept;
  [[nodiscard]] std::shared_ptr<Waiter> admitNext(Clock::time_point now) noexcept;

  std::size_t places_;
  Clock::duration turn_;
  Clock::duration admissionInterval_;
  std::mutex mutex_;
  std::vector<Holder> holders_;  // Oldest first. Not empty, if any thread waits.
  std::deque<std::shared_ptr<Waiter>> waiters_;
  std::int64_t admissions_ = 0;  // Of waiters.
  Clock::time_point lastAdmission_;
};

}  // namespace bennu
