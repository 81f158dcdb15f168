#include "execution/copy/export.h"

#include <random>
#include <utility>

#include "base/common/error.h"
#include "base/schema/outside_names.h"
#include "storage/bucket/paths.h"
#include "storage/parquet/hive_layout.h"

namespace bennu {

namespace fs = std::filesystem;

ExportTarget::ExportTarget(const fs::path& path) {
  if (isObjectUrl(path.native())) {
    if (inspectPath(path).isFolder() || objectNameOf(path.native()).key.empty())
      fail(ErrorCode::Io, "Cannot write {}: it is a folder.", path.string());
    file_.emplace(FileSystem(), "", path);
    return;
  }
  std::error_code error;
  path_ = fs::weakly_canonical(path, error);
  if (error) fail(ErrorCode::Io, "Cannot write {}: {}.", path.string(), error.message());
  if (fs::exists(path_, error) && !fs::is_regular_file(path_, error))
    fail(ErrorCode::Io,
         "Cannot write {}: it is not a plain file. COPY ... TO STDOUT writes to a stream.",
         path.string());
  if (!fs::is_directory(path_.parent_path(), error))
    fail(ErrorCode::Io, "Cannot write {}: its folder does not exist.", path.string());
  unfinished_ = path_.parent_path() / fmt::format(".bennu-{:08x}.tmp", std::random_device()());
  file_.emplace(FileSystem(), unfinished_, path_);
  // Copy the permissions of the file that will be replaced, so that a private file stays private.
  if (fs::exists(path_, error))
    fs::permissions(unfinished_, fs::status(path_, error).permissions(), error);
}

ExportTarget::~ExportTarget() {
  if (std::error_code ignored; file_) fs::remove(unfinished_, ignored);
}

void ExportTarget::pass(std::string_view bytes, bool isLast) {
  std::string filtered;
  for (const std::unique_ptr<files::ByteFilter>& filter : filters_) {
    std::string out;
    try {
      filter->add(bytes, out);
      if (isLast) filter->finish(out);
    } catch (const std::runtime_error& error) {
      fail(ErrorCode::IllegalData, "The export cannot be written: {}.", error.what());
    }
    bytes = filtered = std::move(out);
  }
  if (!bytes.empty()) file_ ? file_->append(bytes) : write_(bytes);
}

void ExportTarget::finish() {
  pass("", /*isLast=*/true);
  if (file_) file_->finish();
  file_.reset();
}

std::vector<std::string> fieldNamesOf(std::span<const ResultColumn> columns) {
  std::vector<std::string> names;
  for (const ResultColumn& column : columns) names.push_back(nameInFiles(column.label));
  return distinctNames(std::move(names));
}

}  // namespace bennu
