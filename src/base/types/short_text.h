// Most keys are a few bytes long. These functions handle up to 16 bytes with two loads that may
// overlap, because a call of memcpy() or memcmp() would cost more than the work.
#pragma once

#include <cstring>
#include <string_view>

#include "base/common/bytes.h"

namespace bennu {

inline constexpr std::size_t shortTextBytes = 16;

// Two words that, together with its size, identify a short text.
struct TextWords {
  std::uint64_t head = 0;
  std::uint64_t tail = 0;

  bool operator==(const TextWords&) const = default;
};

[[nodiscard]] inline TextWords wordsOf(std::string_view text) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  if (size >= 8)
    return {loadLittleEndian<std::uint64_t>(bytes),
            loadLittleEndian<std::uint64_t>(bytes + size - 8)};
  if (size >= 4)
    return {loadLittleEndian<std::uint32_t>(bytes),
            loadLittleEndian<std::uint32_t>(bytes + size - 4)};
  if (size == 0) return {};
  const auto byteAt = [&](std::size_t position) -> std::uint64_t {
    return static_cast<unsigned char>(bytes[position]);
  };
  return {byteAt(0) << 8 | byteAt(size / 2), byteAt(size - 1)};
}

[[nodiscard]] inline bool isSameText(std::string_view left, std::string_view right) {
  return left.size() == right.size() &&
         (left.size() <= shortTextBytes ? wordsOf(left) == wordsOf(right) : left == right);
}

template <std::size_t Width>
[[gnu::always_inline]] inline void copyBothEnds(std::string_view text, char* out) {
  std::memcpy(out, text.data(), Width);
  std::memcpy(out + text.size() - Width, text.data() + text.size() - Width, Width);
}

[[gnu::always_inline]] inline void copyText(std::string_view text, char* out) {
  const std::size_t size = text.size();

  if (size > shortTextBytes) {
    std::memcpy(out, text.data(), size);
  } else if (size >= 8) {
    copyBothEnds<8>(text, out);
  } else if (size >= 4) {
    copyBothEnds<4>(text, out);
  } else if (size > 0) {
    copyBothEnds<1>(text, out);
    out[size / 2] = text[size / 2];
  }
}

}  // namespace bennu
