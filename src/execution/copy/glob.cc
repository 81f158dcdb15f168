#include "execution/copy/glob.h"

#include <fnmatch.h>
#include <algorithm>
#include <filesystem>

#include "base/common/error.h"
#include "storage/bucket/paths.h"
#include "storage/parquet/lake_formats.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

// Adds the entries of `folder` that one level of a pattern matches.
void addMatches(const fs::path& folder, const std::string& level, std::vector<fs::path>& matches) {
  if (level.find_first_of("*?[\\") == std::string::npos) {
    const fs::path path = folder / level;
    if (isObjectUrl(path.native()) ? inspectPath(path).exists()
                                   : fs::exists(fs::symlink_status(path)))
      matches.push_back(path);
    return;
  }
  for (const std::string& name : namesInFolder(folder.empty() ? "." : folder)) {
    if (::fnmatch(level.c_str(), name.c_str(), FNM_PERIOD) == 0) matches.push_back(folder / name);
  }
}

// Throws for a link that leads nowhere, because that may be a folder on a disk that is not mounted.
bool isFolder(const fs::path& path) {
  return path.empty() || isObjectUrl(path.native()) || fs::is_directory(fs::canonical(path));
}

std::vector<fs::path> matchesOf(const fs::path& pattern) {
  const bool isInBucket = isObjectUrl(pattern.native());
  const ObjectName object = isInBucket ? objectNameOf(pattern.native()) : ObjectName();
  std::vector<fs::path> matches{isInBucket ? fs::path("s3://" + object.bucket)
                                           : pattern.root_path()};
  for (const fs::path& level : isInBucket ? fs::path(object.key) : pattern.relative_path()) {
    for (const fs::path& folder : std::exchange(matches, {})) {
      if (isFolder(folder)) addMatches(folder, level, matches);
    }
  }
  return matches;
}

}  // namespace

std::vector<std::string> expandPath(const std::string& path) {
  if (inspectPath(path).exists()) return {path};
  if (path.find("**") != std::string::npos)
    fail(ErrorCode::Io, "A glob takes one * for each level of folders, and {} has **.", path);
  std::vector<std::string> names;
  try {
    fs::path checked = path;
    for (const fs::path& match : matchesOf(path)) {
      if (std::exchange(checked, match.parent_path()) != match.parent_path())
        requireOutsideLoggedTable(checked);
      names.push_back(match);
    }
  } catch (const fs::filesystem_error& error) {
    fail(ErrorCode::Io, "Cannot list {}: {}.",
         error.path1().empty() ? path : error.path1().string(), error.code().message());
  }
  if (names.empty()) fail(ErrorCode::Io, "There is no file {}.", path);
  std::ranges::sort(names);
  return names;
}

std::string absolutePathOf(std::string_view written, std::string_view what, Position at) {
  if (std::optional<std::string> url = checkedObjectUrl(written)) return std::move(*url);
  if (written.empty() || written.find('\0') != std::string_view::npos ||
      written.find("://") != std::string_view::npos)
    failAt(at, ErrorCode::BadProperty,
           "{} takes a path on this machine, or s3://bucket/key with no credentials in it.", what);
  if (written.starts_with("~/"))
    failAt(at, ErrorCode::BadProperty,
           "Only a shell knows what ~ stands for. Give {} the whole path.", what);
  const std::filesystem::path path = std::filesystem::absolute(written).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace bennu
