#pragma once

#include <atomic>
#include <cstddef>

namespace bennu {

// The memory limit that a database's queries and pending writes share. This class is thread-safe.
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

// One consumer's reservation from a MemoryBudget. The destructor releases it.
//
// A reservation changes in coarse steps, and the first step is free. Small statements therefore
// never touch the shared counter, and still run while a large statement holds the whole budget.
class MemoryReservation {
 public:
  explicit MemoryReservation(MemoryBudget& budget) : budget_(&budget) {}
  MemoryReservation(MemoryReservation&& other) noexcept;
  MemoryReservation& operator=(MemoryReservation&& other) noexcept;
  MemoryReservation(const MemoryReservation&) = delete;
  MemoryReservation& operator=(const MemoryReservation&) = delete;
  ~MemoryReservation() { release(); }

  // Resizes the reservation to cover `bytes`. Returns false, and leaves the reservation unchanged,
  // if the budget has too little left.
  [[nodiscard]] bool tryResize(std::size_t bytes) {
    const std::size_t wanted = bytes / step * step;
    return wanted == reserved_ || exchange(wanted);
  }
  // Works like tryResize(), but throws OutOfMemory on failure. The message names `purpose`, such as
  // "sorting".
  void resize(std::size_t bytes, const char* purpose);
  // Returns whether a consumer that holds `bytes` should spill them to disk. The threshold leaves
  // room for those bytes to double, and for consumers that cannot spill.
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
