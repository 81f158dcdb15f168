#pragma once

#include <bennu/dialect.h>
#include <bennu/export.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu {

// One statement of a script, as splitScript() returns it.
struct ScriptStatement {
  // A view into the script, from the statement's first token up to but not including the ';'.
  std::string_view sql;
  // The line and the column (in characters) where the statement starts. Both count from 1.
  int line = 1;
  int column = 1;
  bool isEnded = false;  // Whether a ';' follows the statement.
};

// Splits a script at each ';' that is outside quotes and comments, and drops the pieces that have
// no tokens. The last statement needs no ';'. An unclosed quote or comment extends to the end of
// the script, and is reported when that statement is executed. Throws SQLException if `script` is
// not valid UTF-8.
[[nodiscard]] BENNU_API std::vector<ScriptStatement> splitScript(
    std::string_view script, Dialect dialect = Dialect::Phoenix);

// Returns the SQL keywords, sorted and in upper case.
[[nodiscard]] BENNU_API std::vector<std::string> sqlKeywords();

}  // namespace bennu
