// An in-memory buffer of key-value pairs, with a stable sort by key.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// The buffer must hold less than 4 GB, because its offsets have 32 bits.
class SortBuffer {
 public:
  // Reserves only address space. The memory is touched as the buffer fills.
  void reserve(std::size_t bytes) { records_.reserve(bytes); }

  void add(std::string_view key, std::string_view value);
  void sort();
  void clear();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  // Returns the memory in use plus the scratch space that sort() will need.
  [[nodiscard]] std::size_t bytesNeeded() const {
    return records_.size() + (entries_.capacity() + entries_.size()) * sizeof(Entry);
  }

  [[nodiscard]] std::string_view key(std::size_t index) const { return keyOf(entries_[index]); }
  [[nodiscard]] std::string_view value(std::size_t index) const;
  // Prefetches a record. This helps a reader in key order, whose memory accesses are random.
  void prefetch(std::size_t index) const {
    if (index < size()) __builtin_prefetch(records_.data() + entries_[index].offset);
  }

 private:
  struct Entry {
    std::uint64_t word = 0;  // The eight key bytes that the current pass sorts by.
    std::uint32_t offset = 0;
    std::uint32_t keySize = 0;
  };

  [[nodiscard]] std::string_view keyOf(const Entry& entry) const {
    return {records_.data() + entry.offset, entry.keySize};
  }
  void sortByWord(std::span<Entry> entries, std::size_t depth, std::span<Entry> spare) const;

  std::string records_;  // Each record is a key followed by a length-prefixed value.
  std::vector<Entry> entries_;
};

}  // namespace bennu
