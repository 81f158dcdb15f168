#include "storage/bucket/local_folder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "base/common/error.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

// NOLINTBEGIN(concurrency-mt-unsafe): the library never changes the environment.
fs::path defaultLocalFolder() {
  const char* cache = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (cache && *cache == '/') return fs::path(cache) / "bennu/buckets";
  if (home && ::access(home, W_OK) == 0) return fs::path(home) / ".cache/bennu/buckets";
  return fs::temp_directory_path() / fmt::format("bennu-{}", ::geteuid());
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

void createPrivateFolder(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder.parent_path(), error)) createPrivateFolder(folder.parent_path());
  if (::mkdir(folder.c_str(), S_IRWXU) == 0 || errno == EEXIST) return;
  const std::string cause = std::generic_category().message(errno);
  fail(ErrorCode::Io, "Creating {} failed: {}.", folder.string(), cause);
}

// The folder holds rows, and edits that will be applied to the database. So one that another user
// has made, as anyone can in a temporary directory, is never used.
std::unique_ptr<LocalFile> LocalFolder::tryToLock(const fs::path& folder) {
  struct stat status{};
  const bool isNew = ::lstat(folder.c_str(), &status) != 0;
  createPrivateFolder(folder);
  if (::lstat(folder.c_str(), &status) == 0 && status.st_uid != ::geteuid()) {
    if (isNew)
      fail(ErrorCode::Io,
           "{} is not this user's, although it has just been made. Give LocalFolder a folder on a "
           "local disk.",
           folder.string());
    return nullptr;
  }
  auto lock = std::make_unique<LocalFile>(folder, O_RDONLY | O_DIRECTORY);
  return lock->tryLock() ? std::move(lock) : nullptr;
}

LocalFolder::LocalFolder(const BucketOptions& options, std::uint64_t databaseId,
                         const Test& isPreferred) {
  const fs::path root = options.localFolder ? *options.localFolder : defaultLocalFolder();
  for (int number = 1;; ++number) {
    const fs::path folder = root / fmt::format("{:016x}-{}-{}", databaseId,
                                               options.isReadOnly ? "reader" : "writer", number);
    if (std::error_code ignored; lock_ && !(isPreferred && fs::exists(folder, ignored))) return;
    std::unique_ptr<LocalFile> lock = tryToLock(folder);
    const bool isBest = lock && isPreferred && isPreferred(folder);
    if (lock && (isBest || !lock_)) {
      path_ = folder;
      lock_ = std::move(lock);
    }
    if (isBest) return;
  }
}

}  // namespace bennu
