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

// Limits how many threads do a piece of work at once. Hundreds of runnable threads would preempt
// each other while they hold locks, and leave a writer or a compaction almost no CPU time.
//
// Waiting threads are admitted in arrival order, each for about one `timeSlice`, because a context
// switch costs as much as a short query. Work that outlasts its time slice can lose its slot but
// keeps running, so slow work does not delay other threads for long. This class is thread-safe.
class AdmissionControl {
 public:
  using Clock = std::chrono::steady_clock;

  AdmissionControl(std::size_t slots, Clock::duration timeSlice);

  // A Ticket waits for a slot when it is constructed, and releases the slot when it is destroyed.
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

  // Both functions require mutex_ to be held. findSlot() returns whether a slot is free, after
  // evicting the oldest holder if all slots are taken and its time slice has expired.
  [[nodiscard]] bool findSlot(Clock::time_point now) noexcept;
  [[nodiscard]] std::shared_ptr<Waiter> admitNext(Clock::time_point now) noexcept;

  std::size_t slots_;
  Clock::duration timeSlice_;
  Clock::duration admissionInterval_;
  std::mutex mutex_;
  // The slot holders, oldest first. The list is never empty while a thread is waiting.
  std::vector<Holder> holders_;
  std::deque<std::shared_ptr<Waiter>> waiters_;
  std::int64_t admissions_ = 0;  // The number of waiters admitted so far.
  Clock::time_point lastAdmission_;
};

}  // namespace bennu
