#pragma once

#include <optional>
#include <set>

#include "interfaces/server/sql_tokens.h"

namespace bennu::server {

// A COPY FROM STDIN or TO STDOUT.
struct CopyCommand {
  // Absent if it names a file.
  [[nodiscard]] static std::optional<CopyCommand> read(std::span<const Token> tokens);

  // Gives the engine's text of it PostgreSQL's defaults: the text format, no header, and nothing
  // worked out from the data.
  void addDefaults(std::string& sql) const;

  bool isLoad = false;
  bool hasBrackets = false;
  bool isCsv = false;
  char delimiter = '\t';
  char quote = '"';
  std::set<std::string> words;  // Those of its options, in upper case.
};

}  // namespace bennu::server
