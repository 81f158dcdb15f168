#pragma once

#include "interfaces/shell/shell.h"

namespace bennu::shell {

// Reads statements and commands from the terminal, until !quit or the end of the input.
void runInteractively(Shell& shell);

}  // namespace bennu::shell
