// What a disk must keep through a loss of power: each folder's names as of its last sync, and each
// file's bytes up to its last. It relies on files that only grow, as all of a database's do.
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
  // Makes the folder's twin, whose name ends in ".after". Of what was not synced, the seed picks
  // what stays.
  void writeSurvivors(std::uint64_t seed);

 private:
  struct Node {
    int descriptor =
        -1;  // Never closed, so that a deleted file can be read and its number is not used again.
    bool isFolder = false;
    off_t syncedBytes = 0;
    std::map<std::string, Node*> syncedNames;

    [[nodiscard]] std::filesystem::path path() const {
      return "/proc/self/fd/" + std::to_string(descriptor);
    }
  };

  // Null if it has just gone.
  Node* nodeAt(const std::filesystem::path& path);
  void sync(Node& node);
  void syncTree(Node& node);
  void copy(Node& node, const std::filesystem::path& to, std::mt19937_64& random);

  std::filesystem::path folder_;
  std::map<ino_t, Node> nodes_;
};

}  // namespace bennu::test
