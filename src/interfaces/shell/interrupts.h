// Ctrl-C, which cancels the statement that is running and does not end the process.
#pragma once

#include <bennu/statement.h>

namespace bennu::shell {

void catchInterrupts();
// Whether one has come since clearInterrupt().
[[nodiscard]] bool isInterrupted();
void clearInterrupt();

// While it lives, an interrupt cancels `statement`.
class Interruptible {
 public:
  explicit Interruptible(StatementBase& statement);
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
  ~Interruptible();
};

}  // namespace bennu::shell
