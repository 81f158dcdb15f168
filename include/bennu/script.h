#pragma once

#include <bennu/export.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu {

struct ScriptStatement {
  std::string_view
      sql;       // A part of the script: from the first token up to, not including, the ';'.
  int line = 1;  // Where it starts in the script, in lines and characters from 1.
  int column = 1;
  bool isEnded = false;  // Whether a ';' follows it.
};

// Cuts a script at each ';' that is outside quotes and comments, and drops the pieces that hold no
// token. The last statement needs no ';'. An unclosed quote or comment runs to the end of the
// script, and fails when that statement is run. Throws SQLException if `script` is not UTF-8.
[[nodiscard]] BENNU_API std::vector<ScriptStatement> splitScript(std::string_view script);

// The words that mean something in SQL, in upper case and in order.
[[nodiscard]] BENNU_API std::vector<std::string> sqlKeywords();

}  // namespace bennu
