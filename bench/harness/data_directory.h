// Where the databases of a run live.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace bench {

// A new, empty directory under `parent` that goes, with all it holds, when this does.
class ScratchDirectory {
 public:
  explicit ScratchDirectory(const std::filesystem::path& parent);
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

class DataDirectory {
 public:
  using Loader = std::function<void(const std::filesystem::path& directory)>;

  // An empty `root` means a temporary one.
  explicit DataDirectory(const std::filesystem::path& root);

  // The directory `name`. If no run has made it yet, `load` first fills an empty directory, and
  // must close what it opens there. A load that is cut short is never reused.
  std::filesystem::path stored(const std::filesystem::path& name, const Loader& load);

  [[nodiscard]] ScratchDirectory scratch() const { return ScratchDirectory(root_); }

 private:
  std::optional<ScratchDirectory> temporary_;
  std::filesystem::path root_;
};

// Copies a closed database, and waits for the disk so that no benchmark pays for the write-back.
// Returns `to`.
std::filesystem::path copyDatabase(const std::filesystem::path& from,
                                   const std::filesystem::path& to);

// The total length of the files under `directory`.
[[nodiscard]] std::uintmax_t bytesOnDisk(const std::filesystem::path& directory);

}  // namespace bench
