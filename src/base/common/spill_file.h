// A temporary file for data that does not fit in memory. The file is unlinked as soon as it is
// created, so not even a crash leaves it behind.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace bennu {

// Any failure throws ErrorCode::Io. One thread may append, and any number of threads may read the
// bytes that have been appended.
class SpillFile {
 public:
  // Creates `directory` if it is missing. An empty path means the system's temporary directory.
  explicit SpillFile(const std::filesystem::path& directory);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  // Appends `bytes`, and returns the file offset at which they start.
  std::uint64_t append(std::string_view bytes);
  void read(std::uint64_t offset, std::size_t size, std::string& out) const;

 private:
  [[noreturn]] void failWith(int error) const;

  std::filesystem::path directory_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace bennu
