#include "base/common/threads.h"

#include <absl/cleanup/cleanup.h>
#include <pthread.h>
#include <csignal>
#include <exception>

namespace bennu {

std::thread startThread(const char* name, std::function<void()> work) {
  // The mask is set here and inherited, so that no signal can arrive before the thread has blocked
  // it. A fault must still reach its handler.
  sigset_t blocked;
  sigset_t ofCaller;
  ::sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) ::sigdelset(&blocked, fault);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &ofCaller);
  const absl::Cleanup restore = [&] { ::pthread_sigmask(SIG_SETMASK, &ofCaller, nullptr); };
  return std::thread([name, work = std::move(work)] {
    ::pthread_setname_np(::pthread_self(), name);
    work();
  });
}

void runOnThread(const char* name, const std::function<void()>& work) {
  std::exception_ptr error;
  startThread(name, [&] {
    try {
      work();
    } catch (...) {
      error = std::current_exception();
    }
  }).join();
  if (error) std::rethrow_exception(error);
}

ProcessMark::ProcessMark() {
  [[maybe_unused]] static const int isWatching =
      ::pthread_atfork(nullptr, nullptr, [] { ++forks; });
}

}  // namespace bennu
