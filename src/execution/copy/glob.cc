#include "execution/copy/glob.h"

#include <fnmatch.h>
#include <algorithm>
#include <filesystem>

#include "base/common/error.h"
#include "storage/parquet/lake_formats.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

// Adds the entries of `folder` that one level of a pattern matches.
void addMatches(const fs::path& folder, const std::string& level, std::vector<fs::path>& matches) {
  if (level.find_first_of("*?[\\") == std::string::npos) {
    if (fs::exists(fs::symlink_status(folder / level))) matches.push_back(folder / level);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder)) {
    const fs::path name = entry.path().filename();
    if (::fnmatch(level.c_str(), name.c_str(), FNM_PERIOD) == 0) matches.push_back(folder / name);
  }
}

// Throws for a link that leads nowhere, because that may be a folder on a disk that is not mounted.
bool isFolder(const fs::path& path) {
  return path.empty() || fs::is_directory(fs::canonical(path));
}

std::vector<fs::path> matchesOf(const fs::path& pattern) {
  std::vector<fs::path> matches{pattern.root_path()};
  for (const fs::path& level : pattern.relative_path()) {
    for (const fs::path& folder : std::exchange(matches, {})) {
      if (isFolder(folder)) addMatches(folder, level, matches);
    }
  }
  return matches;
}

}  // namespace

std::vector<std::string> expandPath(const std::string& path) {
  if (std::error_code ignored; fs::exists(path, ignored)) return {path};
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
  if (written.empty() || written.find('\0') != std::string_view::npos ||
      written.find("://") != std::string_view::npos)
    failAt(at, ErrorCode::BadProperty, "{} takes a path on this machine.", what);
  if (written.starts_with("~/"))
    failAt(at, ErrorCode::BadProperty,
           "Only a shell knows what ~ stands for. Give {} the whole path.", what);
  const std::filesystem::path path = std::filesystem::absolute(written).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace bennu
