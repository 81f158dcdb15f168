#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "base/common/memory_budget.h"
#include "storage/write_set/pending_writes.h"

namespace bennu {

// Says where data goes when it outgrows its share of the memory budget.
struct SpillSpace {
  std::filesystem::path directory;
  MemoryBudget& budget;
};

// A sorted map from bytes to bytes that can grow to any size. It holds what a transaction derives
// from its writes, such as index entries. No key may start with the byte 0xFF. It is not
// thread-safe.
class SpillingMap {
 public:
  // `space` must outlive the map.
  explicit SpillingMap(const SpillSpace& space) : space_(space), memory_(space.budget) {}

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  void put(std::string_view key, std::string_view value) { add(key, value, WriteKind::Replace); }
  // Puts a Delete in the map, which hides the stored row when the map is laid over a store.
  void putDelete(std::string_view key) { add(key, "", WriteKind::Delete); }
  [[nodiscard]] PendingView view() { return rows_.view(); }

 private:
  void add(std::string_view key, std::string_view value, WriteKind kind) {
    constexpr std::size_t writesPerCheck = 256;
    rows_.log().push_back(
        {.key = rows_.bytes().copy(key), .value = rows_.bytes().copy(value), .kind = kind});
    uncheckedBytes_ += key.size() + value.size();
    if (++writes_ % writesPerCheck == 0 || uncheckedBytes_ > minSpillBytes) spillIfLarge();
  }

  void spillIfLarge() {
    uncheckedBytes_ = 0;
    const std::size_t bytes = rows_.bytesHeld();
    if (bytes < minSpillBytes || (bytes < space_.budget.limit() / 16 && memory_.tryResize(bytes)))
      return;
    rows_.spill(space_.directory, [](PendingRow&, std::string&) { return true; });
    memory_.release();
  }

  static constexpr std::size_t minSpillBytes = std::size_t{512} << 10;

  const SpillSpace& space_;
  MemoryReservation memory_;
  PendingWrites rows_;
  std::size_t writes_ = 0;
  std::size_t uncheckedBytes_ = 0;
};

}  // namespace bennu
