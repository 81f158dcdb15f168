#pragma once

#include "support/temporary_directory.h"

#include <sys/types.h>

#include <csignal>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bennu::test {

struct ProcessResult {
  int status = 0;   // The exit status, or minus the signal that ended the process.
  std::string out;  // The output that readLine() has not returned.
  std::string err;
};

// Runs another program. The destructor kills the program if it is still running.
class ChildProcess {
 public:
  // `command` is the program's path and its arguments. `input` is all of its standard input.
  explicit ChildProcess(std::vector<std::string> command, std::string_view input = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Waits for the next whole line of standard output. Returns nothing if there are no more lines.
  std::optional<std::string> readLine();
  // Sends `signal` to the process. Its earlier output can still be read.
  void kill(int signal = SIGKILL) const;
  // Waits for the process to end. Call it at most once.
  ProcessResult finish();

 private:
  int wait();

  TemporaryDirectory streams_;
  std::FILE* out_ = nullptr;
  pid_t id_ = 0;  // This is zero once the process has been waited for.
};

}  // namespace bennu::test
