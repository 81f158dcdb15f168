#include "base/common/spill_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "base/common/error.h"

namespace bennu {

SpillFile::SpillFile(const std::filesystem::path& directory) {
  std::error_code error;
  directory_ = directory.empty() ? std::filesystem::temp_directory_path(error) : directory;
  if (!error) std::filesystem::create_directories(directory_, error);
  if (error) failWith(error.value());
  std::string name = (directory_ / "bennu-spill-XXXXXX").string();
  descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor_ < 0) failWith(errno);
  ::unlink(name.c_str());
}

SpillFile::~SpillFile() { ::close(descriptor_); }

void SpillFile::failWith(int error) const {
  fail(ErrorCode::Io, "Using a temporary file in {} failed: {}.", directory_.string(),
       std::generic_category().message(error));
}

std::uint64_t SpillFile::append(std::string_view bytes) {
  const std::uint64_t start = size_;
  while (!bytes.empty()) {
    const ssize_t written =
        ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(size_));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) failWith(errno);
    bytes.remove_prefix(written);
    size_ += written;
  }
  return start;
}

void SpillFile::read(std::uint64_t offset, std::size_t size, std::string& out) const {
  out.resize(size);
  for (std::size_t done = 0; done < size;) {
    const ssize_t got =
        ::pread(descriptor_, out.data() + done, size - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) failWith(got == 0 ? EIO : errno);
    done += got;
  }
}

}  // namespace bennu
