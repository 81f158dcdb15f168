#include "storage/parquet/lake_formats.h"

#include <algorithm>
#include <string_view>

#include "base/common/error.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

bool hasIcebergMetadata(const fs::path& folder) {
  std::error_code ignored;
  return std::ranges::any_of(
      fs::directory_iterator(folder / "metadata", ignored), [](const fs::directory_entry& entry) {
        return entry.path().filename().native().find(".metadata.json") != std::string::npos;
      });
}

// Returns an empty view if the folder has no log.
std::string_view formatOf(const fs::path& folder) {
  std::error_code ignored;
  if (fs::exists(folder / "_delta_log", ignored)) return "a Delta Lake table (_delta_log)";
  if (fs::exists(folder / "_spark_metadata", ignored))
    return "the output of a Spark stream (_spark_metadata)";
  if (fs::exists(folder / ".hoodie", ignored)) return "a Hudi table (.hoodie)";
  return hasIcebergMetadata(folder) ? "an Iceberg table (metadata)" : "";
}

}  // namespace

void requireNoLogIn(const fs::path& folder) {
  const std::string_view format = formatOf(folder);
  if (format.empty()) return;
  fail(ErrorCode::NotSupported,
       "{} is {}. Bennu does not read the log that says which of its files are live, so it would "
       "show deleted rows. Export the table as plain Parquet.",
       folder.string(), format);
}

void requireOutsideLoggedTable(const fs::path& folder) {
  std::error_code ignored;
  for (fs::path level = fs::canonical(folder.empty() ? "." : folder, ignored); !level.empty();
       level = level.parent_path()) {
    requireNoLogIn(level);
    const std::string name = level.filename();
    if (name != "data" && name.find('=') == std::string::npos) return;
  }
}

}  // namespace bennu
