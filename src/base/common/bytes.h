// Fixed-width and variable-width encodings of integers. Each take function consumes bytes from the
// front of its input, and throws Corruption if the input ends too early.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#include "base/common/error.h"

namespace bennu {

static_assert(std::endian::native == std::endian::little, "The stored formats assume it");

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

[[noreturn]] inline void failTruncated() {
  fail(ErrorCode::Corruption, "Stored data is damaged: a value ends too early.");
}

// Removes the first `count` bytes of `input`, and returns them.
inline std::string_view takeBytes(std::string_view& input, std::size_t count) {
  if (count > input.size()) failTruncated();
  const std::string_view taken(input.data(), count);
  input.remove_prefix(count);
  return taken;
}

template <typename T>
T loadLittleEndian(const char* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
T takeLittleEndian(std::string_view& input) {
  return loadLittleEndian<T>(takeBytes(input, sizeof(T)).data());
}

template <typename T>
void appendLittleEndian(std::string& out, T value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

// Appends the low `width` bytes of `value`, the most significant first.
inline void appendBigEndian(std::string& out, std::uint64_t value, std::size_t width) {
  const std::uint64_t swapped = __builtin_bswap64(value << (64 - 8 * width));
  out.append(reinterpret_cast<const char*>(&swapped), width);
}

inline std::uint64_t loadBigEndian(const char* bytes, std::size_t width) {
  switch (width) {
    case 8: return __builtin_bswap64(loadLittleEndian<std::uint64_t>(bytes));
    case 4: return __builtin_bswap32(loadLittleEndian<std::uint32_t>(bytes));
    case 2: return __builtin_bswap16(loadLittleEndian<std::uint16_t>(bytes));
    default: return loadLittleEndian<std::uint8_t>(bytes);
  }
}

// Returns the first bytes of `key` as a number, padded with zeros. Keys whose heads differ are in
// the order of their heads, so a search can compare heads that lie next to each other in memory.
template <typename Head>
[[nodiscard]] Head headOf(std::string_view key) {
  std::uint64_t bytes = 0;
  if (key.size() >= sizeof bytes) {
    std::memcpy(&bytes, key.data(), sizeof bytes);
  } else {
    std::ranges::copy(key, reinterpret_cast<char*>(&bytes));
  }
  return static_cast<Head>(__builtin_bswap64(bytes) >> (64 - 8 * sizeof(Head)));
}

// Appends seven bits per byte, low bits first. A byte's top bit is set if more bytes follow.
template <typename Unsigned>
void appendVarint(std::string& out, Unsigned value) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<char>(value | 0x80));
  out.push_back(static_cast<char>(value));
}

template <typename Unsigned = std::uint64_t>
[[gnu::always_inline]] inline Unsigned takeVarint(std::string_view& input) {
  Unsigned value = 0;
  for (unsigned shift = 0; shift < 8 * sizeof(Unsigned) && !input.empty(); shift += 7) {
    const auto byte = static_cast<std::uint8_t>(input.front());
    input.remove_prefix(1);
    value |= static_cast<Unsigned>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  failTruncated();
}

// Appends `bytes` with a varint length prefix.
inline void appendSized(std::string& out, std::string_view bytes) {
  appendVarint(out, bytes.size());
  out.append(bytes);
}

inline std::string_view takeSized(std::string_view& input) {
  const std::uint64_t size = takeVarint(input);
  return takeBytes(input, size);
}

// Maps 0, -1, 1, -2 ... to 0, 1, 2, 3 ..., so that small numbers have short varints.
inline std::uint64_t zigzag(std::int64_t value) {
  return (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63);
}

inline std::int64_t unzigzag(std::uint64_t value) {
  return static_cast<std::int64_t>((value >> 1) ^ (0 - (value & 1)));
}

}  // namespace bennu
