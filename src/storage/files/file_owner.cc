#include "storage/files/file_owner.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <tuple>

#include "storage/bucket/volume.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

// The times of the result are zero if they are unknown.
struct statx statusOf(const fs::path& file) {
  struct statx status{};
  ::statx(AT_FDCWD, file.c_str(), 0, STATX_INO | STATX_BTIME | STATX_MTIME, &status);
  if ((status.stx_mask & STATX_BTIME) == 0) status.stx_btime = {};
  return status;
}

// No program that copies files can keep their inode numbers or their times of birth.
std::string identityOf(const fs::path& directory) {
  const struct statx format = statusOf(directory / "FORMAT");
  return fmt::format("{} {}.{} ", format.stx_ino, format.stx_btime.tv_sec,
                     format.stx_btime.tv_nsec);
}

bool isOlderThan(const fs::path& directory, const fs::path& file) {
  const statx_timestamp born = statusOf(directory / "FORMAT").stx_btime;
  const statx_timestamp written = statusOf(file).stx_mtime;
  return born.tv_sec != 0 &&
         std::tie(born.tv_sec, born.tv_nsec) < std::tie(written.tv_sec, written.tv_nsec);
}

}  // namespace

FileOwner::FileOwner(const StorageOptions& database)
    : directory_(database.directory.value_or("")), identity_("memory ") {
  if (database.directory) identity_ = identityOf(directory_);
  if (database.volume) identity_ = database.volume->options().url + ' ';
}

bool FileOwner::owns(std::string_view record, const fs::path& file) const {
  if (directory_.empty()) return record == identity_;

  // The records of format 1 name no owner. A copy is younger than every file that it has inherited.
  if (record.empty()) return isOlderThan(directory_, file);
  if (!record.starts_with(identity_)) return false;

  // A copy that is made of hard links, or a snapshot of the file system, has the same identity. It
  // differs from a renamed database in that the original is still in its place.
  const fs::path original = record.substr(identity_.size());
  std::error_code ignored;
  return original == directory_ || identityOf(original) != identity_ ||
         fs::equivalent(original, directory_, ignored);
}

}  // namespace bennu
