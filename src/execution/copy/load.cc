#include "execution/copy/load.h"

#include <absl/cleanup/cleanup.h>
#include <glob.h>

#include <filesystem>

namespace bennu {

std::vector<std::string> expandPath(const std::string& path) {
  if (std::error_code ignored; std::filesystem::exists(path, ignored)) return {path};
  if (path.find("**") != std::string::npos)
    fail(ErrorCode::Io, "A glob takes one * for each level of folders, and {} has **.", path);
  glob_t found{};
  const absl::Cleanup release = [&] { ::globfree(&found); };
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glob() is unsafe only with GLOB_TILDE.
  if (::glob(path.c_str(), 0, nullptr, &found) != 0)
    fail(ErrorCode::Io, "There is no file {}.", path);
  const std::span names(found.gl_pathv, found.gl_pathc);
  return {names.begin(), names.end()};
}

}  // namespace bennu
