#include "storage/bucket/object_keys.h"

#include <fmt/format.h>
#include <re2/re2.h>

namespace bennu::object_keys {

std::string ofEntry(std::uint64_t position) { return fmt::format("{}{:016x}", entries, position); }

std::string ofCheckpoint(std::uint64_t position, std::int64_t time) {
  return fmt::format("{}{:016x}-{:016x}", checkpoints, ~position, time);
}

std::string ofBlobPart(const Blob& blob, std::uint64_t part) {
  return fmt::format("{}{:016x}-{:016x}-{}", blobs, blob.position, blob.id, part);
}

std::string ofLease(std::uint64_t position, std::int64_t expiry, std::uint64_t reader) {
  return fmt::format("{}{:016x}-{:016x}-{:x}", leases, position, expiry, reader);
}

std::optional<Numbers> parse(std::string key) {
  static const auto* const pattern =
      new RE2("[a-z]+/([0-9a-f]{16})(?:-([0-9a-f]{16})(?:-[0-9a-f]+)?)?");
  Numbers numbers{std::move(key)};
  std::optional<std::uint64_t> second;
  if (!RE2::FullMatch(numbers.key, *pattern, RE2::Hex(&numbers.position), RE2::Hex(&second)))
    return std::nullopt;
  numbers.second = second.value_or(0);
  if (numbers.key.starts_with(checkpoints)) numbers.position = ~numbers.position;
  return numbers;
}

}  // namespace bennu::object_keys
