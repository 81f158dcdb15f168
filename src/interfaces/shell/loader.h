// Loads the data files of the command line, as Phoenix's psql.py does.
#pragma once

#include "interfaces/shell/shell.h"

#include <map>
#include <string>

namespace bennu::shell {

struct LoadOptions {
  std::string table;   // Empty for the one that each file is named after.
  std::string header;  // Columns with commas between them, or "in-line".
  std::map<std::string, std::string> copyOptions;
};

// "-" is the standard input, which has data if a table is named and else a script.
[[nodiscard]] bool isDataFile(const std::string& path, const LoadOptions& options);

// Throws what COPY does.
void loadFile(Shell& shell, const std::string& path, const LoadOptions& options);

}  // namespace bennu::shell
