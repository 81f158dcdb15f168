#include "base/common/admission_control.h"

#include <algorithm>
#include <utility>

namespace bennu {

namespace {

constexpr std::chrono::microseconds longestWait(8000);
// Shorter turns would spend too much of the time on context switches.
constexpr std::chrono::microseconds shortestInterval(40);

}  // namespace

AdmissionControl::AdmissionControl(std::size_t slots, Clock::duration timeSlice)
    : slots_(slots), timeSlice_(timeSlice), admissionInterval_(timeSlice / slots) {
  holders_.reserve(slots);
}

void AdmissionControl::enter(const Ticket* ticket) {
  std::unique_lock lock(mutex_);
  if (const Clock::time_point now = Clock::now(); findSlot(now)) {
    holders_.push_back({ticket, now});
    return;
  }

  const auto waiter = std::make_shared<Waiter>();
  waiter->ticket = ticket;
  waiters_.push_back(waiter);
  const std::int64_t queuePosition = admissions_ + std::ssize(waiters_);
  const auto isAdmitted = [&] { return admissions_ >= queuePosition; };
  // A waiter times out only when its admission is overdue, which means that no holder is releasing
  // its slot. The waiter then takes over the job of admitting threads.
  while (!waiter->admission.wait_for(
      lock, timeSlice_ + admissionInterval_ * (queuePosition - admissions_), isAdmitted)) {
    const Clock::time_point now = Clock::now();
    while (!isAdmitted() && findSlot(now)) admitNext(now)->admission.notify_one();
  }
}

void AdmissionControl::leave(const Ticket* ticket) noexcept {
  std::unique_lock lock(mutex_);
  std::erase_if(holders_, [&](const Holder& holder) { return holder.ticket == ticket; });
  if (waiters_.empty()) return;
  const Clock::time_point now = Clock::now();
  // The more threads wait, the shorter each turn is, so that the wait for a turn does not grow.
  const Clock::duration interval = std::clamp<Clock::duration>(
      longestWait / std::ssize(waiters_),
      std::min<Clock::duration>(shortestInterval, admissionInterval_), admissionInterval_);
  const bool isDue = holders_.empty() || now - lastAdmission_ >= interval;
  if (!isDue || !findSlot(now)) return;
  const std::shared_ptr<Waiter> next = admitNext(now);
  lock.unlock();
  next->admission.notify_one();
}

bool AdmissionControl::findSlot(Clock::time_point now) noexcept {
  if (holders_.size() == slots_ && now - holders_.front().since > timeSlice_)
    holders_.erase(holders_.begin());
  return holders_.size() < slots_;
}

std::shared_ptr<AdmissionControl::Waiter> AdmissionControl::admitNext(
    Clock::time_point now) noexcept {
  std::shared_ptr<Waiter> next = std::move(waiters_.front());
  waiters_.pop_front();
  holders_.push_back({next->ticket, now});
  ++admissions_;
  lastAdmission_ = now;
  return next;
}

}  // namespace bennu
