#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace bennu::test {

// A new, empty directory. The destructor removes it with all its contents.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Returns the URL of a database in this directory.
  [[nodiscard]] std::string url() const { return "bennu:" + path_.string(); }

  // Creates or replaces the file `name` in this directory, and returns its path.
  std::string write(std::string_view name, std::string_view content);
  [[nodiscard]] std::string read(std::string_view name) const;

 private:
  std::filesystem::path path_;
};

}  // namespace bennu::test
