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
// cores. Those that wait are let in in order, each for about a `timeSlice`, as a switch of threads
// costs as much as a short query. Work that outlasts a turn gives up its place and goes on, so slow
// work holds nobody up for long. Thread-safe.
class AdmissionControl {
 public:
  using Clock = std::chrono::steady_clock;

  AdmissionControl(std::size_t slots, Clock::duration timeSlice);

  // Waits for a place, and holds it while it lives.
  class Ticket {
   public:
    explicit Ticket(AdmissionControl& admissionControl) : admissionControl_(admissionControl) {
      admissionControl.enter(this);
    }
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { admissionControl_.leave(this); }

   private:
    AdmissionControl& admissionControl_;
  };

 private:
  struct Holder {
    const Ticket* ticket;
    Clock::time_point since;
  };

  struct Waiter {
    const Ticket* ticket = nullptr;
    std::condition_variable admission;
  };

  void enter(const Ticket* ticket);
  void leave(const Ticket* ticket) noexcept;

  // These require the lock.
  [[nodiscard]] bool findSlot(Clock::time_point now) noexcept;
  [[nodiscard]] std::shared_ptr<Waiter> admitNext(Clock::time_point now) noexcept;

  std::size_t slots_;
  Clock::duration timeSlice_;
  Clock::duration admissionInterval_;
  std::mutex mutex_;
  std::vector<Holder> holders_;  // Oldest first. Not empty, if any thread waits.
  std::deque<std::shared_ptr<Waiter>> waiters_;
  std::int64_t admissions_ = 0;  // Of waiters.
  Clock::time_point lastAdmission_;
};

}  // namespace bennu
