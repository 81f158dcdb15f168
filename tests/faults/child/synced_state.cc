#include "faults/child/synced_state.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

namespace bennu::test {

namespace fs = std::filesystem;

SyncedState::SyncedState(fs::path folder) : folder_(std::move(folder)) {
  syncTree(*nodeAt(folder_));
}

SyncedState::Node* SyncedState::nodeAt(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY);  // NOLINT(*-vararg)
  struct stat status{};
  if (::fstat(descriptor, &status) != 0) return nullptr;
  const auto [entry, isNew] =
      nodes_.try_emplace(status.st_ino, descriptor, S_ISDIR(status.st_mode));
  if (!isNew) ::close(descriptor);
  return &entry->second;
}

void SyncedState::sync(Node& node) {
  if (!node.isFolder) {
    node.syncedBytes = static_cast<off_t>(fs::file_size(node.path()));
    return;
  }
  node.syncedNames.clear();
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(node.path(), ignored)) {
    if (Node* child = nodeAt(entry.path())) node.syncedNames[entry.path().filename()] = child;
  }
}

void SyncedState::syncTree(Node& node) {
  sync(node);
  for (const auto& [name, child] : node.syncedNames) syncTree(*child);
}

void SyncedState::noteSync(int descriptor) {
  if (Node* node = nodeAt(Node{descriptor}.path())) sync(*node);
}

void SyncedState::writeSurvivors(std::uint64_t seed) {
  std::mt19937_64 random(seed);
  copy(*nodeAt(folder_), folder_.string() + ".after", random);
}

void SyncedState::copy(Node& node, const fs::path& to, std::mt19937_64& random) {
  // The operating system may have written the data back even without a sync.
  if (random() % 3 == 0) sync(node);
  if (node.isFolder) {
    fs::create_directory(to);
    for (const auto& [name, child] : node.syncedNames) copy(*child, to / name, random);
    return;
  }
  fs::copy_file(node.path(), to);
  const std::uintmax_t size = fs::file_size(to);
  const std::uintmax_t kept = std::min<std::uintmax_t>(node.syncedBytes, size);
  fs::resize_file(to, random() % 2 == 0 ? kept : kept + random() % (size - kept + 1));
}

}  // namespace bennu::test
