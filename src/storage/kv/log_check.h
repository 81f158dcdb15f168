// Distinguishes damage at the end of RocksDB's write-ahead log or manifest from the torn write that
// a crash leaves there, in the cases where RocksDB confuses the two.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace bennu {

// Returns the write-ahead logs in RocksDB's folder, oldest first. Throws Corruption if there are
// none, as happens when someone has deleted "*.log" to tidy up.
[[nodiscard]] std::vector<std::filesystem::path> listLogs(const std::filesystem::path& folder);

[[nodiscard]] std::vector<std::filesystem::path> listManifests(const std::filesystem::path& folder);

// The zero-filled tail of a file. If a file's new size reached the disk before a loss of power and
// its data did not, the file ends in sectors of zeros, which RocksDB mistakes for damage.
struct ZeroedEnd {
  std::filesystem::path file;
  std::uint64_t start = 0;

  // Truncates the file at `start`.
  void cutOff() const;
};

// Checks the logs and manifests in `folder`, and returns the zero-filled tails that should be cut
// off. Call it before RocksDB opens the folder. If a writer is running, this throws when the writer
// deletes a file during the check.
//
// RocksDB treats a record that runs past the end of its file as torn, and drops it with everything
// that follows. A damaged length looks the same. The checksum does not cover the length, however,
// so it can tell the two cases apart. A damaged length throws Corruption.
[[nodiscard]] std::vector<ZeroedEnd> checkLogs(const std::filesystem::path& folder);

}  // namespace bennu
