// Parses the shell's command line.
#pragma once

#include "interfaces/shell/loader.h"
#include "interfaces/shell/settings.h"

#include <string>
#include <variant>
#include <vector>

namespace bennu::shell {

struct Options {
  std::string database;
  std::vector<std::string> files;
  std::vector<std::string> commands;
  Settings settings;
  LoadOptions load;
};

// Tells the caller to exit, because the command line was invalid or asked for help or the version.
// The message has already been printed.
struct Exit {
  int status = 0;
};

[[nodiscard]] std::variant<Options, Exit> parseOptions(int argc, char** argv);

}  // namespace bennu::shell
