#include "support/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace bennu::test {

ChildProcess::ChildProcess(std::vector<std::string> command, std::string_view input) {
  const std::string inPath = streams_.write("in", input);
  const std::string errPath = streams_.write("err", "");
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  const auto [readEnd, writeEnd] = ends;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, inPath.c_str(), O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, writeEnd, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, errPath.c_str(), O_WRONLY, 0);
  const int error = posix_spawn(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(writeEnd);
  if (error != 0) {
    close(readEnd);
    throw std::system_error(error, std::generic_category(), "Cannot start " + command[0]);
  }
  out_ = fdopen(readEnd, "r");
}

ChildProcess::~ChildProcess() {
  if (id_ != 0) {
    kill();
    wait();
  }
  std::fclose(out_);
}

std::optional<std::string> ChildProcess::readLine() {
  std::string line;
  for (int byte = std::fgetc(out_); byte != EOF; byte = std::fgetc(out_)) {
    if (byte == '\n') return line;
    line += static_cast<char>(byte);
  }
  return std::nullopt;
}

void ChildProcess::kill(int signal) const {
  if (id_ != 0) ::kill(id_, signal);
}

ProcessResult ChildProcess::finish() {
  ProcessResult result;
  for (int byte = std::fgetc(out_); byte != EOF; byte = std::fgetc(out_)) {
    result.out += static_cast<char>(byte);
  }
  result.status = wait();
  result.err = streams_.read("err");
  return result;
}

int ChildProcess::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  id_ = 0;
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

}  // namespace bennu::test
