#include "base/common/memory_budget.h"

#include <utility>

#include "base/common/error.h"

namespace bennu {

MemoryReservation::MemoryReservation(MemoryReservation&& other) noexcept
    : budget_(other.budget_), reserved_(std::exchange(other.reserved_, 0)) {}

MemoryReservation& MemoryReservation::operator=(MemoryReservation&& other) noexcept {
  std::swap(budget_, other.budget_);
  std::swap(reserved_, other.reserved_);
  return *this;
}

void MemoryReservation::resize(std::size_t bytes, const char* purpose) {
  if (tryResize(bytes)) return;
  fail(ErrorCode::OutOfMemory,
       "The statement needs more memory for {} than is left of MemoryLimit ({} MB).", purpose,
       budget_->limit_ >> 20);
}

bool MemoryReservation::exchange(std::size_t wanted) noexcept {
  std::size_t used = budget_->used_.load();
  while (true) {
    const std::size_t after = used - reserved_ + wanted;
    if (wanted > reserved_ && after > budget_->limit_) return false;
    if (budget_->used_.compare_exchange_weak(used, after)) break;
  }
  reserved_ = wanted;
  return true;
}

}  // namespace bennu
