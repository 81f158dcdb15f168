#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace bennu {

// Computes an abbreviated key for each key in a set: an integer such that a lower abbreviation
// means a lower key.
//
// Most bytes of encoded keys are the same in all of them: markers, the high bytes of small numbers
// and common prefixes. An abbreviation consists of the first eight bytes that do differ somewhere
// in the set, so it decides most comparisons, and often all of them.
class KeyAbbreviator {
 public:
  // Adds a key to the set. No key may be a prefix of another.
  void note(std::string_view key);
  // Adds all the keys that `other` has noted to the set.
  void include(const KeyAbbreviator& other);

  [[nodiscard]] std::uint64_t of(std::string_view key) const {
    std::uint64_t abbreviation = 0;
    for (std::size_t i = 0; i < count_; ++i)
      abbreviation =
          abbreviation << 8 |
          (positions_[i] < key.size() ? static_cast<std::uint8_t>(key[positions_[i]]) : 0);
    return abbreviation;
  }
  // Returns the bit shift of an abbreviation's first byte. It is negative if abbreviations have no
  // bytes.
  [[nodiscard]] int highestShift() const { return 8 * static_cast<int>(count_) - 8; }
  // Returns whether keys with equal abbreviations are always equal.
  [[nodiscard]] bool isExact() const { return !hasMorePositions_ && !hasLongKeys_; }

 private:
  static constexpr std::size_t watchedBytes = 64;
  using Bytes = std::array<std::uint8_t, watchedBytes>;

  void compareWithFirst(const Bytes& key);
  void choosePositions();

  Bytes first_{};
  Bytes differs_{};  // All ones at each position where some key differs from the first.
  std::array<std::uint8_t, sizeof(std::uint64_t)> positions_{};
  std::size_t count_ = 0;
  bool isEmpty_ = true;
  bool hasMorePositions_ = false;
  bool hasLongKeys_ = false;
};

}  // namespace bennu
