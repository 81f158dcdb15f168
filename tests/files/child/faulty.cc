// A second process for the tests: bennu_test_faulty DIR kill|full N SQL.
//
// It runs the statement, and from its Nth call that changes a file on, it is killed or finds the
// disk full. It prints "done" if the statement succeeds, and "no fault" if it made fewer calls.
#include <bennu/bennu.h>
#include <bennu/files.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <iostream>
#include <string>

namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables)
std::atomic<bool> isArmed = false;
std::atomic<int> callsLeft = 0;
bool kills = false;
// NOLINTEND(*-avoid-non-const-global-variables)

template <typename... Args>
long call(long number, Args... args) {
  if (isArmed && --callsLeft <= 0) {
    if (kills) std::raise(SIGKILL);
    errno = ENOSPC;
    if (number != SYS_unlinkat) return -1;
  }
  return ::syscall(number, args...);  // NOLINT(*-vararg)
}

constexpr int workingDirectory = -100;

}  // namespace

// These take the place of the C library's, for every library of the process.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
ssize_t write(int file, const void* bytes, size_t size) {
  return call(SYS_write, file, bytes, size);
}
int fsync(int file) { return static_cast<int>(call(SYS_fsync, file)); }
int fdatasync(int file) { return static_cast<int>(call(SYS_fdatasync, file)); }
int rename(const char* from, const char* to) noexcept {
  return static_cast<int>(call(SYS_renameat2, workingDirectory, from, workingDirectory, to, 0));
}
int unlink(const char* path) noexcept {
  return static_cast<int>(call(SYS_unlinkat, workingDirectory, path, 0));
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

int main(int argc, char** argv) try {
  if (argc != 5) return 1;
  bennu::enableFiles();
  bennu::Connection connection = bennu::DriverManager::getConnection(
      std::string("bennu:") + argv[1] + ";AutoCommit=true;Threads=1");
  kills = std::string(argv[2]) == "kill";
  callsLeft = std::stoi(argv[3]);
  isArmed = true;
  try {
    connection.execute(argv[4]);
    std::cout << "done\n";
  } catch (const bennu::SQLException& error) {
    std::cout << error.what() << '\n';
  }
  isArmed = false;
  if (callsLeft > 0) std::cout << "no fault\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
