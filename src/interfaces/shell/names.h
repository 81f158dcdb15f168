// Names that are given outside SQL.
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

// The table or view that `[schema.]name` means: as it is written, or else in upper case. Throws
// std::invalid_argument if there is none.
[[nodiscard]] TableName findTable(Connection& connection, std::string_view written);
// The same for a column, as SQL. One that the table lacks is left for SQL to refuse.
[[nodiscard]] std::string formatColumn(Connection& connection, const TableName& table,
                                       std::string_view written);

[[nodiscard]] std::string inDoubleQuotes(std::string_view name);
// A pattern that matches only `name`.
[[nodiscard]] std::string patternFor(std::string_view name);

}  // namespace bennu::shell
