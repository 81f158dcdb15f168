// Errors and warnings, written to standard error as compilers do, so that editors can jump to them.
#pragma once

#include <bennu/script.h>
#include <bennu/sql_exception.h>

#include <string_view>

namespace bennu::shell {

// "load.sql:3:15: ERROR 1012 (42M03): ...". The place is the one that `error` names, counted from
// the top of the script, or else the start of the statement.
void reportError(std::string_view scriptName, const ScriptStatement& statement,
                 const SQLException& error);

void reportWarning(std::string_view scriptName, const ScriptStatement& statement,
                   std::string_view warning);

// A failure that belongs to no statement. `source` is a script's name, or the program's.
void reportFailure(std::string_view source, std::string_view message);

}  // namespace bennu::shell
