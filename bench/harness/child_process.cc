#include "harness/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace bench {

ChildProcess::ChildProcess(std::vector<std::string> arguments) : program_(arguments.front()) {
  File childInput;
  File childOutput;
  openPipe(childInput, toChild_);
  openPipe(fromChild_, childOutput);

  std::vector<char*> pointers;
  pointers.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(childInput.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(childOutput.get()), STDOUT_FILENO);
  const int error = posix_spawnp(&id_, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "Cannot run " + program_);
}

ChildProcess::~ChildProcess() {
  toChild_.reset();
  fromChild_.reset();
  ::waitpid(id_, nullptr, 0);
}

void ChildProcess::writeLine(std::string_view line) {
  std::fwrite(line.data(), 1, line.size(), toChild_.get());
  std::fputc('\n', toChild_.get());
  if (std::fflush(toChild_.get()) != 0) throw std::runtime_error(program_ + " ended early.");
}

std::string ChildProcess::readLine() {
  std::string line;
  while (true) {
    const int character = std::fgetc(fromChild_.get());
    if (character == EOF) throw std::runtime_error(program_ + " ended early.");
    if (character == '\n') return line;
    line.push_back(static_cast<char>(character));
  }
}

void ChildProcess::openPipe(File& readEnd, File& writeEnd) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) == 0) {
    readEnd.reset(::fdopen(ends[0], "r"));
    writeEnd.reset(::fdopen(ends[1], "w"));
  }
  if (!readEnd || !writeEnd) {
    throw std::system_error(errno, std::generic_category(), "Cannot open a pipe");
  }
}

}  // namespace bench
