#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace bennu {

// An open file or folder of this machine. A failure throws Io, with a message that names it. This
// class is thread-safe.
class LocalFile {
 public:
  // `flags` are those of open(2). Only its owner may read a new file.
  LocalFile(std::filesystem::path path, int flags);
  LocalFile(const LocalFile&) = delete;
  LocalFile& operator=(const LocalFile&) = delete;
  ~LocalFile();

  [[nodiscard]] std::uint64_t size() const;
  // Returns false if the bytes cannot all be read, for whatever reason.
  [[nodiscard]] bool tryRead(std::uint64_t offset, std::span<char> out) const;
  void write(std::uint64_t offset, std::string_view bytes) const;
  void resize(std::uint64_t size) const;
  void sync() const;
  // Takes a lock that lasts as long as this object. Returns false if anyone else has it.
  [[nodiscard]] bool tryLock();

 private:
  [[noreturn]] void failWithErrno() const;

  std::filesystem::path path_;
  int descriptor_;
  bool isLocked_ = false;
};

}  // namespace bennu
