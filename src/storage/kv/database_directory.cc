#include "storage/kv/database_directory.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <sys/stat.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/common/error.h"

namespace bennu {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view formatWord = "bennu ";

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
  fail(ErrorCode::CannotOpen, "Cannot open {}: {}.", path.string(), reason);
}

[[noreturn]] void refuseWithErrno(const fs::path& path) {
  refuse(path, std::generic_category().message(errno));
}

}  // namespace

DatabaseDirectory::File::File(const fs::path& path, int flags)
    : descriptor_(::open(path.c_str(), flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) refuseWithErrno(path);
}

DatabaseDirectory::File::~File() {
  // Unlock explicitly, because a child process forked meanwhile shares the lock and would keep it.
  ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

DatabaseDirectory::DatabaseDirectory(fs::path path, bool isReadOnly)
    : path_(std::move(path)),
      format_(findFormatFile(isReadOnly), isReadOnly ? O_RDONLY : O_RDWR | O_CREAT) {
  if (!isReadOnly) lock();
  checkFormat(isReadOnly);
  if (isNew_) makePrivate();
}

fs::path DatabaseDirectory::findFormatFile(bool isReadOnly) const {
  fs::path format = path_ / "FORMAT";
  try {
    if (fs::exists(path_) && !fs::is_directory(path_)) {
      refuse(path_, "it is a file, and so not a Bennu database, which is a directory");
    }
    if (fs::exists(format)) return format;
    if (isReadOnly) refuse(path_, "it is not a Bennu database, and ReadOnly creates none");
    fs::create_directories(path_);
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
      // The root of a new file system contains lost+found. If the FORMAT file exists by now,
      // another process has just created the database.
      if (entry.path().filename() == "lost+found" || fs::exists(format)) continue;
      refuse(path_, "it is not empty, and is not a Bennu database");
    }
  } catch (const fs::filesystem_error& error) {
    refuse(path_, error.code().message());
  }
  return format;
}

// Whoever can read the files can read every row, whatever the roles and tenants.
void DatabaseDirectory::makePrivate() const {
  std::error_code error;
  fs::permissions(path_, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                  error);
  if (!error) return;

  // The directory belongs to another user, as the root of a mounted volume does.
  if (::mkdir(dataPath().c_str(), S_IRWXU) != 0 && errno != EEXIST) refuseWithErrno(path_);
}

fs::perms DatabaseDirectory::permissions() const {
  std::error_code ignored;
  const fs::perms own = fs::status(path_, ignored).permissions();
  const bool isDataPrivate = (fs::status(dataPath(), ignored).permissions() &
                              ~fs::perms::owner_all & fs::perms::all) == fs::perms::none;
  return isDataPrivate || own == fs::perms::unknown ? fs::perms::owner_all : own;
}

void DatabaseDirectory::lock() const {
  if (::flock(format_.descriptor(), LOCK_EX | LOCK_NB) == 0) return;
  if (errno != EWOULDBLOCK) refuseWithErrno(path_);
  refuse(path_, "another process holds it. ReadOnly=true can open it beside that one");
}

void DatabaseDirectory::checkFormat(bool isReadOnly) {
  std::array<char, 64> buffer{};
  const ssize_t size = ::pread(format_.descriptor(), buffer.data(), buffer.size(), 0);
  if (size < 0) refuseWithErrno(path_);
  const std::string_view content(buffer.data(), static_cast<std::size_t>(size));

  if (content.empty() && !isReadOnly) {
    isNew_ =
        std::ranges::all_of(fs::directory_iterator(path_), [](const fs::directory_entry& entry) {
          const fs::path name = entry.path().filename();
          return name == "FORMAT" || name == "data" || name == "lost+found";
        });
    if (isNew_) return;
  }
  int version = 0;
  if (!content.starts_with(formatWord) ||
      !absl::SimpleAtoi(content.substr(formatWord.size()), &version) || version < 1) {
    refuse(path_, "it is not a Bennu database");
  }
  isCurrentFormat_ = version == formatVersion;
  if (version > formatVersion) {
    refuse(path_,
           fmt::format("it has the newer format {}, and this version of Bennu reads up to {}",
                       version, formatVersion));
  }
}

void DatabaseDirectory::markCurrentFormat() {
  if (isCurrentFormat_) return;
  const std::string content = fmt::format("{}{}\n", formatWord, formatVersion);
  const File directory(path_, O_RDONLY | O_DIRECTORY);
  const bool isDurable =
      ::fsync(directory.descriptor()) == 0 &&
      ::pwrite(format_.descriptor(), content.data(), content.size(), 0) == std::ssize(content) &&
      ::fsync(format_.descriptor()) == 0;
  if (!isDurable) refuseWithErrno(path_);
  // The directory's entry in its parent must be durable too. An unreadable parent is skipped, on
  // the assumption that Bennu did not create the directory in it.
  if (::access(path_.parent_path().c_str(), R_OK) == 0) {
    ::fsync(File(path_.parent_path(), O_RDONLY | O_DIRECTORY).descriptor());
  }
  isNew_ = false;
  isCurrentFormat_ = true;
}

}  // namespace bennu
