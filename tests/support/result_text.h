// Formats results as text that is easy to compare in a test.
#pragma once

#include <bennu/bennu.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu::test {

using Lines = std::vector<std::string>;

// Returns the remaining rows, each as its values joined by '|', with NULL as "NULL".
[[nodiscard]] Lines rowsOf(ResultSet& rows);
[[nodiscard]] Lines rowsOf(ResultSet&& rows);
[[nodiscard]] Lines rowsOf(Connection& connection, std::string_view sql);
// Formats the rows as rowsOf() does, but only the columns with these labels.
[[nodiscard]] Lines columnsOf(ResultSet rows, const std::vector<std::string>& labels);

[[nodiscard]] Lines labelsOf(const ResultSetMetaData& columns);

// Returns the whole output of EXPLAIN `sql`.
[[nodiscard]] std::string planOf(Connection& connection, std::string_view sql);

}  // namespace bennu::test
