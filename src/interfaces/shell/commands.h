// The shell's commands, such as !tables, which follow those of Phoenix's sqlline.
#pragma once

#include "interfaces/shell/shell.h"

#include <exception>

namespace bennu::shell {

// Signals a failure whose message has already been printed.
struct ReportedFailure : std::exception {};

// Runs the command on `line`. A command's name may be shortened to any unambiguous prefix. Throws
// std::invalid_argument if the command or its argument is invalid.
void runCommand(Shell& shell, std::string_view line);

// Returns the names of all the commands, each with its leading '!'.
[[nodiscard]] std::vector<std::string> commandNames();

}  // namespace bennu::shell
