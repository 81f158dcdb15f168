#include "storage/parquet/lake_formats.h"

#include <algorithm>
#include <string_view>

#include "base/common/error.h"
#include "storage/bucket/paths.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

bool hasIcebergMetadata(const fs::path& folder) {
  return inspectPath(folder / "metadata").isFolder() &&
         std::ranges::any_of(namesInFolder(folder / "metadata"), [](const std::string& name) {
           return name.find(".metadata.json") != std::string::npos;
         });
}

// Returns an empty view if the folder has no log.
std::string_view formatOf(const fs::path& folder) {
  if (inspectPath(folder / "_delta_log").exists()) return "a Delta Lake table (_delta_log)";
  if (inspectPath(folder / "_spark_metadata").exists())
    return "the output of a Spark stream (_spark_metadata)";
  if (inspectPath(folder / ".hoodie").exists()) return "a Hudi table (.hoodie)";
  return hasIcebergMetadata(folder) ? "an Iceberg table (metadata)" : "";
}

}  // namespace

bool mayBeLog(std::string_view name) {
  return name == "_delta_log" || name == "_spark_metadata" || name == ".hoodie" ||
         name == "metadata";
}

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
  const bool isInBucket = isObjectUrl(folder.native());
  fs::path level = isInBucket ? folder : fs::canonical(folder.empty() ? "." : folder, ignored);
  for (; !level.empty() && isObjectUrl(level.native()) == isInBucket; level = level.parent_path()) {
    requireNoLogIn(level);
    const std::string name = level.filename();
    if (name != "data" && name.find('=') == std::string::npos) return;
  }
}

}  // namespace bennu
