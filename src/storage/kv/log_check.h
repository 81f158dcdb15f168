// Tells damage at the end of RocksDB's log or manifest from what a crash leaves there, in the cases
// that RocksDB mistakes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace bennu {

// Those in RocksDB's folder, oldest first. Throws 9004 if it has none, as when someone has tidied
// "*.log" away.
[[nodiscard]] std::vector<std::filesystem::path> listLogs(const std::filesystem::path& folder);

// A file whose size reached the disk before its data ends in sectors of zeros, which RocksDB takes
// for damage.
struct ZeroedEnd {
  std::filesystem::path file;
  std::uint64_t start = 0;

  void cutOff() const;
};

// Before that folder is opened. Beside a writer, it throws for a file that is deleted meanwhile.
//
// RocksDB takes a record that runs past the end of its file for a torn one, and drops it with all
// that follows. A damaged length looks the same, but the checksum does not cover the length, and so
// tells them apart: that throws 9004.
[[nodiscard]] std::vector<ZeroedEnd> checkLogs(const std::filesystem::path& folder);

}  // namespace bennu
