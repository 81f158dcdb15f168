// A file for what does not fit in memory. It has no name, so not even a crash leaves it behind.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace bennu {

// A failure is error 101. One thread appends; any number may read what it has appended.
class SpillFile {
 public:
  // Creates `directory` if need be. An empty path stands for the system's temporary directory.
  explicit SpillFile(const std::filesystem::path& directory);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;
  ~SpillFile();

  // Returns where the bytes begin.
  std::uint64_t append(std::string_view bytes);
  void read(std::uint64_t offset, std::size_t size, std::string& out) const;

 private:
  [[noreturn]] void failWith(int error) const;

  std::filesystem::path directory_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace bennu
