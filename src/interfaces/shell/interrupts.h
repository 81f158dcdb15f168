// Handles Ctrl-C, which cancels the running statement instead of ending the process.
#pragma once

#include <bennu/statement.h>

namespace bennu::shell {

void catchInterrupts();
// Returns whether an interrupt has arrived since the last call to clearInterrupt().
[[nodiscard]] bool isInterrupted();
void clearInterrupt();

// While this object exists, an interrupt cancels `statement`.
class Interruptible {
 public:
  explicit Interruptible(StatementBase& statement);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

}  // namespace bennu::shell
