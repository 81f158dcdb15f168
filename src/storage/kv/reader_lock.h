#pragma once

#include <cstdint>
#include <filesystem>

namespace bennu {

// Tells a database's writer which states the read-only processes are reading, so that it keeps the
// files that they need. A reader holds a shared lock on the byte of the directory whose offset is
// its sequence number, and on all later ones. The lock ends with its process.
class ReaderLock {
 public:
  // A reader starts by locking every sequence number, because it does not yet know its own.
  ReaderLock(const std::filesystem::path& directory, bool isReader);
  ReaderLock(const ReaderLock&) = delete;
  ReaderLock& operator=(const ReaderLock&) = delete;
  ~ReaderLock();

  // Declares that this reader needs no state from before `sequence`.
  void releaseBefore(std::uint64_t sequence) const;
  // Returns whether some reader may be reading a state from before `sequence`.
  [[nodiscard]] bool isHeldBefore(std::uint64_t sequence) const;

 private:
  int descriptor_;
};

}  // namespace bennu
