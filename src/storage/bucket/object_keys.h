// The keys of a database's objects, relative to its prefix. Numbers have a fixed width, so that a
// listing has them in order.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/bucket/journal.h"

namespace bennu::object_keys {

inline constexpr std::string_view format = "FORMAT";
inline constexpr std::string_view entries = "journal/";
inline constexpr std::string_view checkpoints = "checkpoints/";
inline constexpr std::string_view blobs = "blobs/";
inline constexpr std::string_view leases = "readers/";

[[nodiscard]] std::string ofEntry(std::uint64_t position);
// The position is inverted, so that the newest checkpoint is listed first.
[[nodiscard]] std::string ofCheckpoint(std::uint64_t position, std::int64_t time);
[[nodiscard]] std::string ofBlobPart(const Blob& blob, std::uint64_t part);
[[nodiscard]] std::string ofLease(std::uint64_t position, std::int64_t expiry,
                                  std::uint64_t reader);

// The first two numbers in a key. The second is a time, or the id of a blob.
struct Numbers {
  std::string key;
  std::uint64_t position = 0;
  std::uint64_t second = 0;

  [[nodiscard]] std::int64_t time() const { return static_cast<std::int64_t>(second); }
};

// Returns nothing for a key that is not Bennu's.
[[nodiscard]] std::optional<Numbers> parse(std::string key);

}  // namespace bennu::object_keys
