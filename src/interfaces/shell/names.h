// Resolves and quotes the table and column names that are given outside SQL, in commands and
// options.
#pragma once

#include <bennu/connection.h>

#include <string>
#include <string_view>

namespace bennu::shell {

struct TableName {
  std::string schema;
  std::string name;

  [[nodiscard]] std::string toSql() const;
};

// Finds the table or view that `written` names, in the form `[schema.]name`. Tries the name as it
// is written, and then in upper case. Throws std::invalid_argument if there is no such table, or if
// the name is ambiguous.
[[nodiscard]] TableName findTable(Connection& connection, std::string_view written);
// Finds a column of `table` in the same way, and returns its name quoted for SQL. An unknown column
// is not an error here: the statement that uses it will reject it.
[[nodiscard]] std::string formatColumn(Connection& connection, const TableName& table,
                                       std::string_view written);

[[nodiscard]] std::string inDoubleQuotes(std::string_view name);
// Returns a LIKE pattern that matches only `name`.
[[nodiscard]] std::string patternFor(std::string_view name);

}  // namespace bennu::shell
