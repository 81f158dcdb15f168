#include "interfaces/shell/interrupts.h"

#include <atomic>
#include <csignal>

namespace bennu::shell {
namespace {

// NOLINTBEGIN(*-avoid-non-const-global-variables): a signal handler can reach nothing else.
std::atomic<bool> hasCome = false;
std::atomic<StatementBase*> running = nullptr;
std::atomic<int> handlers = 0;
// NOLINTEND(*-avoid-non-const-global-variables)

// To cancel an open statement only sets a flag.
void onInterrupt(int /*signal*/) {
  ++handlers;
  hasCome = true;
  if (StatementBase* statement = running) statement->cancel();
  --handlers;
}

// A write that a signal cut short would lose output, but a read of the keyboard must end.
void install(bool restartsCalls) {
  struct sigaction action{};
  action.sa_handler = onInterrupt;
  action.sa_flags = restartsCalls ? SA_RESTART : 0;
  ::sigaction(SIGINT, &action, nullptr);
}

}  // namespace

void catchInterrupts() { install(/*restartsCalls=*/false); }

bool isInterrupted() { return hasCome; }

void clearInterrupt() { hasCome = false; }

Interruptible::Interruptible(StatementBase& statement) {
  running = &statement;
  install(/*restartsCalls=*/true);
}

Interruptible::~Interruptible() {
  running = nullptr;
  install(/*restartsCalls=*/false);
  // One may be under way on another thread.
  while (handlers > 0) {
  }
}

}  // namespace bennu::shell
