// Hash functions based on XXH3. Their results are part of the storage format and must never change.
#pragma once

#include <cstdint>
#include <string_view>

namespace bennu {

[[nodiscard]] std::uint64_t hashBytes(std::string_view bytes, std::uint64_t seed = 0);

// A 128-bit hash that replaces a byte string where only equality matters.
struct Fingerprint {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Fingerprint&) const = default;
};

[[nodiscard]] Fingerprint fingerprintOf(std::string_view bytes);

}  // namespace bennu
