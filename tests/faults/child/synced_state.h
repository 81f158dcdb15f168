// Tracks what a disk must keep through a power loss: each folder's entries and each file's bytes as
// of their last sync. It assumes that files only grow, as all of a database's files do.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <random>
#include <string>

namespace bennu::test {

class SyncedState {
 public:
  explicit SyncedState(std::filesystem::path folder);

  void noteSync(int descriptor);
  // Writes what survives a power loss to a copy of the folder, whose name ends in ".after". `seed`
  // decides which of the unsynced data survives.
  void writeSurvivors(std::uint64_t seed);

 private:
  struct Node {
    // The descriptor is never closed, so that a deleted file can still be read and its inode number
    // is not reused.
    int descriptor = -1;
    bool isFolder = false;
    off_t syncedBytes = 0;
    std::map<std::string, Node*> syncedNames;

    [[nodiscard]] std::filesystem::path path() const {
      return "/proc/self/fd/" + std::to_string(descriptor);
    }
  };

  // Returns null if the file has just been deleted.
  Node* nodeAt(const std::filesystem::path& path);
  void sync(Node& node);
  void syncTree(Node& node);
  void copy(Node& node, const std::filesystem::path& to, std::mt19937_64& random);

  std::filesystem::path folder_;
  std::map<ino_t, Node> nodes_;
};

}  // namespace bennu::test
