// Runs another program, and exchanges lines of text with it.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

// The child shares this process's standard error. Every failure throws std::runtime_error.
class ChildProcess {
 public:
  // The first argument is the program, which is looked for on PATH.
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  // Closes the child's input and waits for it to end.
  ~ChildProcess();

  void writeLine(std::string_view line);
  // Returns the next line without its line break. Throws if the child has ended.
  [[nodiscard]] std::string readLine();

 private:
  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Closer>;

  static void openPipe(File& readEnd, File& writeEnd);

  std::string program_;
  File toChild_;
  File fromChild_;
  pid_t id_ = 0;
};

}  // namespace bench
