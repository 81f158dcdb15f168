// The command line.
#pragma once

#include "printer.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bennu::shell {

struct Options {
  std::string database;  // A URL without its "bennu:".
  std::optional<std::string> command;
  std::vector<std::string> files;
  Format format = Format::Table;
  bool force = false;
};

// The command line asked for help or the version, or was wrong. The answer has been printed.
struct Exit {
  int status = 0;
};

[[nodiscard]] std::variant<Options, Exit> parseOptions(int argc, char** argv);

}  // namespace bennu::shell
