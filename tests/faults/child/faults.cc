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
  // This is held during each intercepted call, so that no file changes while a power loss is being
  // simulated.
  std::recursive_mutex mutex;
  std::optional<SyncedState> synced;
  std::optional<Fault> fault;
  int call = 0;
  int callsMade = 0;
};

// The plan is never destroyed, because intercepted calls continue while the process exits.
Plan& plan() {
  static auto* const only = new Plan();
  return *only;
}

// Counts a call to the system call `number`, and returns the errno that it must fail with, or zero.
// If the fault is a kill or a power loss, this kills the process instead.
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

// Records a sync without performing it, because a real sync is slow and no test needs one.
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
