#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace bennu {

// The sizes of RocksDB's manifests and write-ahead logs, by file name. These files only grow, so
// their sizes identify a state of the database.
using LogSizes = std::map<std::string, std::uint64_t, std::less<>>;

[[nodiscard]] bool isLogOrManifest(std::string_view name);
// Returns whether nothing but commits to the write-ahead log separates two states.
[[nodiscard]] bool haveSameManifests(const LogSizes& one, const LogSizes& other);

// Returns the sizes that the files in RocksDB's folder had at one moment, although a writer may be
// adding to them.
[[nodiscard]] LogSizes measureLogs(const std::filesystem::path& folder);

}  // namespace bennu
