#include "harness/data_directory.h"

#include "harness/timing.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <string>
#include <system_error>

namespace bench {
namespace {

namespace fs = std::filesystem;

// Writes the directory's files back to the disk. This only reduces noise, so failures are ignored.
void writeBack(const fs::path& directory) {
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(directory)) {
    const int file = ::open(entry.path().c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) continue;
    ::fsync(file);
    ::close(file);
  }
}

}  // namespace

ScratchDirectory::ScratchDirectory(const fs::path& parent) {
  std::string pattern = parent / "bennu-bench-XXXXXX";
  if (::mkdtemp(pattern.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "Cannot create " + pattern);
  }
  path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

DataDirectory::DataDirectory(const fs::path& root) {
  if (root.empty()) {
    root_ = temporary_.emplace(fs::temp_directory_path()).path();
  } else {
    root_ = fs::absolute(root);
    fs::create_directories(root_);
  }
}

fs::path DataDirectory::stored(const fs::path& name, const Loader& load) {
  fs::path directory = root_ / name;
  if (fs::exists(directory)) return directory;

  const fs::path partial = directory.string() + ".partial";
  fs::remove_all(partial);
  fs::create_directories(partial);
  fmt::print(stderr, "Loading {}\n", name.string());
  const Stopwatch stopwatch;
  load(partial);
  writeBack(partial);
  fs::rename(partial, directory);
  fmt::print(stderr, "Loaded {} in {:.1f} s\n", name.string(), stopwatch.seconds());
  return directory;
}

fs::path copyDatabase(const fs::path& from, const fs::path& to) {
  fs::copy(from, to, fs::copy_options::recursive);
  writeBack(to);
  return to;
}

// It tolerates errors, because an open database may delete a file at any moment.
std::uintmax_t bytesOnDisk(const std::filesystem::path& directory, std::string_view extension) {
  std::uintmax_t bytes = 0;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(directory, error), end; entry != end;
       entry.increment(error)) {
    const std::uintmax_t size = entry->file_size(error);
    if (!error && entry->path().string().ends_with(extension)) bytes += size;
  }
  return bytes;
}

}  // namespace bench
