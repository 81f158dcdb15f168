// Bounds and spans of encoded keys.
//
// A bound is interpreted as if it were padded with zero bytes, and is kept without trailing zero
// bytes. That makes it canonical, and orders it correctly against stored keys, which leave out
// their trailing NULLs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace bennu {

enum class Direction : std::uint8_t { Forward, Backward };

inline void trimBound(std::string& bound) { bound.resize(bound.find_last_not_of('\0') + 1); }

// Changes `bytes` to the smallest bound that is above every key with that prefix. The result is
// empty if there is no such bound.
inline void toSuccessor(std::string& bytes) {
  bytes.resize(bytes.find_last_not_of('\xFF') + 1);
  if (!bytes.empty()) bytes.back() = static_cast<char>(bytes.back() + 1);
}

[[nodiscard]] inline std::string successorOf(std::string bytes) {
  toSuccessor(bytes);
  return bytes;
}

// Returns whether `key` is below the upper bound `high`. An empty `high` means no limit.
[[nodiscard]] inline bool isBelow(std::string_view key, std::string_view high) {
  return high.empty() || key < high;
}

// The keys from `low` up to, but not including, `high`. An empty `high` means no limit.
struct KeySpan {
  std::string low;
  std::string high;

  bool operator==(const KeySpan&) const = default;

  [[nodiscard]] bool isEmpty() const { return !isBelow(low, high); }
  [[nodiscard]] bool contains(std::string_view key) const {
    return key >= low && isBelow(key, high);
  }
  // Returns the corresponding span among the keys that start with `prefix`.
  [[nodiscard]] KeySpan under(const std::string& prefix) const {
    return {prefix + low, high.empty() ? successorOf(prefix) : prefix + high};
  }
};

}  // namespace bennu
