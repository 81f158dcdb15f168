// Writes errors and warnings to standard error in the format that compilers use, so that editors
// can jump to them.
#pragma once

#include "interfaces/shell/output.h"

#include <bennu/script.h>
#include <bennu/sql_exception.h>

#include <string_view>

namespace bennu::shell {

// Prints an error such as "load.sql:3:15: ERROR 1012 (42M03): ...". The position is counted from
// the top of the script. It is the position that `error` names, or else the start of the statement,
// and it is omitted if the script has no name. If `error` names a position, that line of the
// statement follows, with a caret under it.
void reportError(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                 const SQLException& error);

void reportWarning(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                   std::string_view warning);

}  // namespace bennu::shell
