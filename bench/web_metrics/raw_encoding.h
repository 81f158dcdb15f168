// The hand-written encoding of a row in raw RocksDB:
//   key:   host (2 bytes), domain, 0, feature, 0, date (8 bytes, big-endian)
//   value: core (8 bytes), db (8), active_visitor (4), in the machine's byte order
#pragma once

#include "web_metrics/data.h"

#include <endian.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace bench::web_metrics::raw {

inline constexpr std::size_t hostBytes = 2;
inline constexpr std::size_t dateBytes = 8;

using EncodedValues = std::array<char, 20>;

// Replaces the contents of `bytes` with the encoded key, and reuses its memory. Requires a date
// that is not negative.
inline void encodeKey(const Key& key, std::string& bytes) {
  bytes.assign(key.host);
  bytes.append(key.domain).push_back('\0');
  bytes.append(key.feature).push_back('\0');
  const std::uint64_t date = htobe64(key.date);
  bytes.append(reinterpret_cast<const char*>(&date), dateBytes);
}

inline std::string_view hostOf(std::string_view key) { return key.substr(0, hostBytes); }

inline std::string_view domainOf(std::string_view key) {
  return key.substr(hostBytes, key.find('\0') - hostBytes);
}

inline std::int64_t dateOf(std::string_view key) {
  std::uint64_t date = 0;
  std::memcpy(&date, key.data() + key.size() - dateBytes, dateBytes);
  return static_cast<std::int64_t>(be64toh(date));
}

inline EncodedValues encodeValues(const Values& values) {
  EncodedValues bytes;
  std::memcpy(bytes.data(), &values.core, 8);
  std::memcpy(bytes.data() + 8, &values.db, 8);
  std::memcpy(bytes.data() + 16, &values.activeVisitor, 4);
  return bytes;
}

inline Values decodeValues(std::string_view bytes) {
  Values values;
  std::memcpy(&values.core, bytes.data(), 8);
  std::memcpy(&values.db, bytes.data() + 8, 8);
  std::memcpy(&values.activeVisitor, bytes.data() + 16, 4);
  return values;
}

}  // namespace bench::web_metrics::raw
