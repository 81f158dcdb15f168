// sqlline's commands, such as !tables.
#pragma once

#include "interfaces/shell/shell.h"

#include <exception>

namespace bennu::shell {

// For a failure whose message is out already.
struct ReportedFailure : std::exception {};

// Any prefix that only one command has will do for it. Throws std::invalid_argument for a mistake.
void runCommand(Shell& shell, std::string_view line);

// Each with its '!'.
[[nodiscard]] std::vector<std::string> commandNames();

}  // namespace bennu::shell
