#include "interfaces/shell/script_source.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

namespace bennu::shell {
namespace {

constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void throwReadError(const std::string& name) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "Cannot read " + name);
}

Script readScript(const std::string& name, std::FILE* file) {
  std::string text;
  std::array<char, 65'536> block{};
  while (!std::feof(file)) {
    const std::size_t size = std::fread(block.data(), 1, block.size(), file);
    if (std::ferror(file)) throwReadError(name);
    text.append(block.data(), size);
  }
  if (text.starts_with(byteOrderMark)) text.erase(0, byteOrderMark.size());
  return {.name = name, .text = std::move(text)};
}

}  // namespace

Script readScriptFile(const std::string& path) {
  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rb"));
  if (!file) throwReadError(path);
  return readScript(path, file.get());
}

Script readStandardInput() { return readScript("<stdin>", stdin); }

}  // namespace bennu::shell
