// Delta Lake, Iceberg, Hudi and Spark's streaming sink keep a log that says which files of a folder
// are live. The other files hold rows that were deleted, superseded or never committed.
#pragma once

#include <filesystem>
#include <string_view>

namespace bennu {

// Returns whether such a log may be in a folder of this name.
[[nodiscard]] bool mayBeLog(std::string_view name);

// Throws NotSupported if `folder` holds such a log.
void requireNoLogIn(const std::filesystem::path& folder);

// Does the same, and also if `folder` is a partition or the data folder of a table with such a log.
void requireOutsideLoggedTable(const std::filesystem::path& folder);

}  // namespace bennu
