#include "support/temporary_directory.h"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>

namespace bennu::test {

TemporaryDirectory::TemporaryDirectory() {
  std::string pattern = std::filesystem::temp_directory_path() / "bennu-test-XXXXXX";
  if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category(), pattern);
  path_ = pattern;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryDirectory::write(std::string_view name, std::string_view content) {
  std::string filePath = path_ / name;
  std::ofstream file(filePath, std::ios::binary);
  file << content << std::flush;
  if (!file) throw std::runtime_error("Cannot write " + filePath);
  return filePath;
}

std::string TemporaryDirectory::read(std::string_view name) const {
  const std::string filePath = path_ / name;
  std::ifstream file(filePath, std::ios::binary);
  if (!file) throw std::runtime_error("Cannot read " + filePath);
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace bennu::test
