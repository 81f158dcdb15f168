#pragma once

#include <optional>
#include <set>

#include "interfaces/server/sql_tokens.h"

namespace bennu::server {

// The direction and options of a COPY FROM STDIN or a COPY TO STDOUT.
struct CopyCommand {
  // Parses a COPY statement. Returns nullopt if the statement names a file.
  [[nodiscard]] static std::optional<CopyCommand> read(std::span<const Token> tokens);

  // Appends PostgreSQL's defaults to the translated statement in `sql`: the text format, no header,
  // and no detection of options from the data.
  void addDefaults(std::string& sql) const;

  bool isLoad = false;
  bool hasBrackets = false;
  bool isCsv = false;
  char delimiter = '\t';
  char quote = '"';
  std::set<std::string> words;  // The words in its options, in upper case.
};

}  // namespace bennu::server
