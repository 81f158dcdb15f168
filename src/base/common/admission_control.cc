#include "base/common/admission_control.h"

#include <utility>

namespace bennu {

Turnstile::Turnstile(std::size_t places, Clock::duration turn)
    : places_(places), turn_(turn), admissionInterval_(turn / places) {
  holders_.reserve(places);
}

void Turnstile::enter(const Pass* pass) {
  std::unique_lock lock(mutex_);
  if (const Clock::time_point now = Clock::now(); findPlace(now)) {
    holders_.push_back({pass, now});
    return;
  }

  const auto waiter = std::make_shared<Waiter>();
  waiter->pass = pass;
  waiters_.push_back(waiter);
  const std::int64_t ticket = admissions_ + std::ssize(waiters_);
  const auto isAdmitted = [&] { return admissions_ >= ticket; };
  // It wakes by itself only when it is overdue, which means that no place is being given up.
  while (!waiter->admission.wait_for(lock, turn_ + admissionInterval_ * (ticket - admissions_),
                                     isAdmitted)) {
    const Clock::time_point now = Clock::now();
    while (!isAdmitted() && findPlace(now)) admitNext(now)->admission.notify_one();
  }
}

void Turnstile::leave(const Pass* pass) noexcept {
  std::unique_lock lock(mutex_);
  std::erase_if(holders_, [&](const Holder& holder) { return holder.pass == pass; });
  if (waiters_.empty()) return;
  const Clock::time_point now = Clock::now();
  const bool isDue = holders_.empty() || now - lastAdmission_ >= admissionInterval_;
  if (!isDue || !findPlace(now)) return;
  const std::shared_ptr<Waiter> next = admitNext(now);
  lock.unlock();
  next->admission.notify_one();
}

bool Turnstile::findPlace(Clock::time_point now) noexcept {
  if (holders_.size() == places_ && now - holders_.front().since > turn_)
    holders_.erase(holders_.begin());
  return holders_.size() < places_;
}

std::shared_ptr<Turnstile::Waiter> Turnstile::admitNext(Clock::time_point now) noexcept {
  std::shared_ptr<Waiter> next = std::move(waiters_.front());
  waiters_.pop_front();
  holders_.push_back({next->pass, now});
  ++admissions_;
  lastAdmission_ = now;
  return next;
}

}  // namespace bennu
