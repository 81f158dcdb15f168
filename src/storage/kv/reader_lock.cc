#include "storage/kv/reader_lock.h"

#include <fcntl.h>
#include <unistd.h>
#include <system_error>

#include "base/common/error.h"

namespace bennu {
namespace {

// Applies `command` to the first `bytes` bytes, or to all bytes if that is zero. Returns the type
// of the resulting lock, or F_UNLCK on a file system that has no such locks.
int controlLock(int descriptor, int command, short type, std::uint64_t bytes) {
  struct flock lock{.l_type = type, .l_whence = SEEK_SET, .l_len = static_cast<off_t>(bytes)};
  return ::fcntl(descriptor, command, &lock) == 0 ? lock.l_type : F_UNLCK;
}

}  // namespace

ReaderLock::ReaderLock(const std::filesystem::path& directory, bool isReader)
    : descriptor_(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ < 0)
    fail(ErrorCode::CannotOpen, "Cannot open {}: {}.", directory.string(),
         std::generic_category().message(errno));
  if (isReader) controlLock(descriptor_, F_OFD_SETLK, F_RDLCK, 0);
}

ReaderLock::~ReaderLock() { ::close(descriptor_); }

void ReaderLock::releaseBefore(std::uint64_t sequence) const {
  if (sequence > 0) controlLock(descriptor_, F_OFD_SETLK, F_UNLCK, sequence);
}

bool ReaderLock::isHeldBefore(std::uint64_t sequence) const {
  return sequence > 0 && controlLock(descriptor_, F_OFD_GETLK, F_WRLCK, sequence) != F_UNLCK;
}

}  // namespace bennu
