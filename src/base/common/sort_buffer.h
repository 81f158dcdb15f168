// Keys and values in memory, and a stable sort of them by key.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// It holds less than 4 GB.
class SortBuffer {
 public:
  // Asks for address space only: memory is touched as it fills.
  void reserve(std::size_t bytes) { records_.reserve(bytes); }

  void add(std::string_view key, std::string_view value);
  void sort();
  void clear();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  // With what sort() needs.
  [[nodiscard]] std::size_t bytesNeeded() const {
    return records_.size() + (entries_.capacity() + entries_.size()) * sizeof(Entry);
  }

  [[nodiscard]] std::string_view key(std::size_t index) const { return keyOf(entries_[index]); }
  [[nodiscard]] std::string_view value(std::size_t index) const;
  // For a reader that goes through them in order, which is no order in memory.
  void prefetch(std::size_t index) const {
    if (index < size()) __builtin_prefetch(records_.data() + entries_[index].offset);
  }

 private:
  struct Entry {
    std::uint64_t word = 0;  // The eight bytes of the key that are being sorted by.
    std::uint32_t offset = 0;
    std::uint32_t keySize = 0;
  };

  [[nodiscard]] std::string_view keyOf(const Entry& entry) const {
    return {records_.data() + entry.offset, entry.keySize};
  }
  void sortByWord(std::span<Entry> entries, std::size_t depth, std::span<Entry> spare) const;

  std::string records_;  // For each: the key, and then the value with its size.
  std::vector<Entry> entries_;
};

}  // namespace bennu
