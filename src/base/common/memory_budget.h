#pragma once

#include <atomic>
#include <cstddef>

namespace bennu {

// The bytes that a database's queries and pending writes may hold together. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  [[nodiscard]] std::size_t limit() const { return limit_; }
  [[nodiscard]] std::size_t used() const { return used_; }

 private:
  friend class MemoryReservation;

  const std::size_t limit_;
  std::atomic<std::size_t> used_ = 0;
};

// One holder's share of a budget, given back on destruction.
//
// Shares move in coarse steps and the first step is free, so that small statements never touch
// the shared counter, and still run while a large one has taken everything.
class MemoryReservation {
 public:
  explicit MemoryReservation(MemoryBudget& budget) : budget_(&budget) {}
  MemoryReservation(MemoryReservation&& other) noexcept;
  MemoryReservation& operator=(MemoryReservation&& other) noexcept;
  MemoryReservation(const MemoryReservation&) = delete;
  MemoryReservation& operator=(const MemoryReservation&) = delete;
  ~MemoryReservation() { release(); }

  // Makes the share cover `bytes`. False, with the share unchanged, if the budget cannot.
  [[nodiscard]] bool tryResize(std::size_t bytes) {
    const std::size_t wanted = bytes / step * step;
    return wanted == reserved_ || exchange(wanted);
  }
  // As tryResize, but throws 999 and names `purpose`, such as "sorting".
  void resize(std::size_t bytes, const char* purpose);
  // Whether a holder of `bytes` that can move them to disk should. It leaves room for them to
  // double, and for holders that cannot.
  [[nodiscard]] bool shouldSpill(std::size_t bytes) const {
    const std::size_t others = budget_->used_.load(std::memory_order_relaxed) - reserved_;
    return bytes > budget_->limit_ / 64 && others + 2 * bytes > budget_->limit_ / 3 * 2;
  }

  void release() noexcept {
    if (reserved_ > 0) exchange(0);
  }

 private:
  static constexpr std::size_t step = std::size_t{256} << 10;

  bool exchange(std::size_t wanted) noexcept;

  MemoryBudget* budget_;
  std::size_t reserved_ = 0;
};

}  // namespace bennu
