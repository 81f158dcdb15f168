#pragma once

#include <cstdint>
#include <vector>

#include "base/types/vector_buffer.h"
#include "base/types/vector_loops.h"

namespace bennu {

// A bitmap over a range of integers. It tests for membership, and numbers its members in ascending
// order. This class is thread-safe.
class IntegerSet {
 public:
  // Returns whether a bitmap over `range` is small enough, compared with a hash table of `count`
  // values.
  [[nodiscard]] static bool suits(IntegerRange range, std::size_t count);

  // Holds the values of the first `count` rows that are not NULL. They must lie within `range`.
  IntegerSet(const VectorBuffer& values, std::size_t count, IntegerRange range);

  [[nodiscard]] std::size_t size() const { return ranks_.back(); }

  // Sets flags[i] to whether values[i] is a member.
  void test(std::span<const std::int64_t> values, std::uint8_t* flags) const;
  // Sets ranks[i] to the number of members below values[i], or to size() if that is not a member.
  void rank(std::span<const std::int64_t> values, RowIndex* ranks) const;

 private:
  std::uint64_t least_;
  std::uint64_t end_;  // The position of a bit that is never set. Values out of range map to it.
  std::vector<std::uint32_t> words_;
  std::vector<RowIndex> ranks_;  // The number of members before each word, and then of all.
};

// Returns the bounds of the first `count` rows that are not NULL, or a range of only zero if there
// are none.
[[nodiscard]] IntegerRange rangeOf(const VectorBuffer& values, std::size_t count);

}  // namespace bennu
