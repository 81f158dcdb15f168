#include "faults/child/faults.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <mutex>
#include <optional>
#include <utility>

#include "faults/child/synced_state.h"

namespace bennu::test {
namespace {

struct Plan {
  // Held through each call, so that the files stand still while a loss of power is worked out.
  std::recursive_mutex mutex;
  std::optional<SyncedState> synced;
  std::optional<Fault> fault;
  int call = 0;
  int callsMade = 0;
};

// Never destroyed, as the calls go on while the process ends.
Plan& plan() {
  static auto* const only = new Plan();
  return *only;
}

// The error that this call is to fail with, or zero.
int errorFor(long number) {
  Plan& state = plan();
  if (!state.fault || ++state.callsMade < state.call) return 0;
  if (state.fault == Fault::IoError) return state.callsMade == state.call ? EIO : 0;
  if (state.fault == Fault::FullDisk) return number == SYS_unlinkat ? 0 : ENOSPC;
  if (std::exchange(state.fault, std::nullopt) == Fault::PowerLoss)
    state.synced->writeSurvivors(state.call);
  return std::raise(SIGKILL);
}

template <typename... Args>
long call(long number, Args... args) {
  const std::scoped_lock lock(plan().mutex);
  if (const int error = errorFor(number)) {
    errno = error;
    return -1;
  }
  return ::syscall(number, args...);  // NOLINT(*-vararg)
}

// No test needs the real thing, which is slow.
int sync(int file) {
  const std::scoped_lock lock(plan().mutex);
  if (call(SYS_getpid) < 0) return -1;
  if (plan().synced) plan().synced->noteSync(file);
  return 0;
}

constexpr int workingDirectory = -100;

}  // namespace

void watchFolder(const std::filesystem::path& folder) { plan().synced.emplace(folder); }

void armFault(Fault fault, int call) {
  const std::scoped_lock lock(plan().mutex);
  plan().fault = fault;
  plan().call = call;
}

bool disarmFault() {
  const std::scoped_lock lock(plan().mutex);
  plan().fault.reset();
  return plan().callsMade >= plan().call;
}

}  // namespace bennu::test

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {
using bennu::test::call;
using bennu::test::workingDirectory;

ssize_t write(int file, const void* bytes, size_t size) {
  if (file <= STDERR_FILENO) return ::syscall(SYS_write, file, bytes, size);  // NOLINT(*-vararg)
  return call(SYS_write, file, bytes, size);
}
ssize_t pwrite(int file, const void* bytes, size_t size, off_t offset) {
  return call(SYS_pwrite64, file, bytes, size, offset);
}
int fsync(int file) { return bennu::test::sync(file); }
int fdatasync(int file) { return bennu::test::sync(file); }
int link(const char* from, const char* to) noexcept {
  return static_cast<int>(call(SYS_linkat, workingDirectory, from, workingDirectory, to, 0));
}
int rename(const char* from, const char* to) noexcept {
  return static_cast<int>(call(SYS_renameat2, workingDirectory, from, workingDirectory, to, 0));
}
int unlink(const char* path) noexcept {
  return static_cast<int>(call(SYS_unlinkat, workingDirectory, path, 0));
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
