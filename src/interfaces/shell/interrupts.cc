#include "interfaces/shell/interrupts.h"

#include <atomic>
#include <csignal>

namespace bennu::shell {
namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables): a signal handler can reach nothing else.
std::atomic<bool> interrupted = false;
std::atomic<StatementBase*> running = nullptr;
std::atomic<int> handlers = 0;
// NOLINTEND(*-avoid-non-const-global-variables)

// Cancelling an open statement only sets a flag, so it is safe in a signal handler.
void onInterrupt(int /*signal*/) {
  ++handlers;
  interrupted = true;
  if (StatementBase* statement = running) statement->cancel();
  --handlers;
}

// Installs the handler. System calls must restart while a statement runs, because an interrupted
// write would lose output. They must not restart at the prompt, where Ctrl-C has to end the read.
void install(bool restartsCalls) {
  struct sigaction action{};
  action.sa_handler = onInterrupt;
  action.sa_flags = restartsCalls ? SA_RESTART : 0;
  ::sigaction(SIGINT, &action, nullptr);
}

}  // namespace

void catchInterrupts() { install(/*restartsCalls=*/false); }

bool isInterrupted() { return interrupted; }

void clearInterrupt() { interrupted = false; }

Interruptible::Interruptible(StatementBase& statement) {
  running = &statement;
  install(/*restartsCalls=*/true);
}

Interruptible::~Interruptible() {
  running = nullptr;
  install(/*restartsCalls=*/false);
  // A handler may still be using the statement on another thread.
  while (handlers > 0) {
  }
}

}  // namespace bennu::shell
