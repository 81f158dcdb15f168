#include "storage/bucket/local_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/common/error.h"

namespace bennu {

LocalFile::LocalFile(std::filesystem::path path, int flags)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (descriptor_ < 0) failWithErrno();
}

LocalFile::~LocalFile() {
  // A child process that was forked meanwhile shares the lock, and would keep it.
  if (isLocked_) ::flock(descriptor_, LOCK_UN);
  ::close(descriptor_);
}

void LocalFile::failWithErrno() const {
  const std::string cause = std::generic_category().message(errno);
  fail(ErrorCode::Io, "Using {} failed: {}.", path_.string(), cause);
}

std::uint64_t LocalFile::size() const {
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0) failWithErrno();
  return status.st_size;
}

bool LocalFile::tryRead(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t count = ::pread(descriptor_, out.data(), out.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    out = out.subspan(count);
    offset += count;
  }
  return true;
}

void LocalFile::write(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) failWithErrno();
    bytes.remove_prefix(count);
    offset += count;
  }
}

void LocalFile::resize(std::uint64_t size) const {
  if (::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) failWithErrno();
}

void LocalFile::sync() const {
  if (::fdatasync(descriptor_) != 0) failWithErrno();
}

bool LocalFile::tryLock() {
  isLocked_ = ::flock(descriptor_, LOCK_EX | LOCK_NB) == 0;
  if (!isLocked_ && errno != EWOULDBLOCK) failWithErrno();
  return isLocked_;
}

}  // namespace bennu
