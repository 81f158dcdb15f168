// The errors that the native module raises, which bennu/_errors.py turns into DB-API exceptions.
#pragma once

#include <string_view>

namespace bennu::python {

// Makes each SQLException that reaches Python the exception that its SQLSTATE calls for.
void registerErrorTranslator();

// Raises ProgrammingError.
[[noreturn]] void failUsage(std::string_view message);

}  // namespace bennu::python
