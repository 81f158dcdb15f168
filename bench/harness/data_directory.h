// The directories that hold the databases of a benchmark run.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace bench {

// A new, empty directory under `parent`. The destructor removes it with all its contents.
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

  // If `root` is empty, a temporary directory is used.
  explicit DataDirectory(const std::filesystem::path& root);

  // Returns the path of the directory `name`. If no run has created it yet, `load` is first called
  // to fill an empty directory, and must close whatever it opens there. An interrupted load is
  // never reused.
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

// Returns the total size of the files under `directory` whose names end in `extension`.
[[nodiscard]] std::uintmax_t bytesOnDisk(const std::filesystem::path& directory,
                                         std::string_view extension = "");

}  // namespace bench
