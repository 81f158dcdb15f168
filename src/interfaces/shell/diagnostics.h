// Errors and warnings, written to standard error as compilers do, so that editors can jump to them.
#pragma once

#include "interfaces/shell/output.h"

#include <bennu/script.h>
#include <bennu/sql_exception.h>

#include <string_view>

namespace bennu::shell {

// "load.sql:3:15: ERROR 1012 (42M03): ...". The place is the one that `error` names, counted from
// the top of the script, or else the start of the statement. A script with no name gets no place.
// If the error has one, its line follows, with a caret under it.
void reportError(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                 const SQLException& error);

void reportWarning(Output& out, std::string_view scriptName, const ScriptStatement& statement,
                   std::string_view warning);

}  // namespace bennu::shell
