// Loads the data files that are named on the command line, as Phoenix's psql.py does.
#pragma once

#include "interfaces/shell/shell.h"

#include <map>
#include <string>

namespace bennu::shell {

struct LoadOptions {
  // If this is empty, each file is loaded into the table that it is named after.
  std::string table;
  std::string header;  // A comma-separated list of columns, or "in-line" if the file has a header.
  std::map<std::string, std::string> copyOptions;
};

// Returns whether `path` holds data to load, as opposed to a script. The path "-" is the standard
// input, which holds data only if options.table is set.
[[nodiscard]] bool isDataFile(const std::string& path, const LoadOptions& options);

// Loads the file with a COPY statement, and throws any error from that statement.
void loadFile(Shell& shell, const std::string& path, const LoadOptions& options);

}  // namespace bennu::shell
