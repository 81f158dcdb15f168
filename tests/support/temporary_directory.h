#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bennu::test {

// A new, empty directory that is removed with everything in it.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // The URL of a database in this directory.
  [[nodiscard]] std::string url() const { return "bennu:" + path_.string(); }

  // Creates or replaces the file `name` in this directory, and returns its path.
  std::string write(std::string_view name, std::string_view content);
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace bennu::test
