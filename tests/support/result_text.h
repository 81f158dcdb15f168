// Results as text that a test can compare at a glance.
#pragma once

#include <bennu/bennu.h>

#include <string>
#include <string_view>
#include <vector>

namespace bennu::test {

using Lines = std::vector<std::string>;

// The remaining rows, each as its values joined by '|', with NULL as "NULL".
[[nodiscard]] Lines rowsOf(ResultSet& rows);
[[nodiscard]] Lines rowsOf(ResultSet&& rows);
[[nodiscard]] Lines rowsOf(Connection& connection, std::string_view sql);
// As above, for the columns with these labels only.
[[nodiscard]] Lines columnsOf(ResultSet rows, const std::vector<std::string>& labels);

[[nodiscard]] Lines labelsOf(const ResultSetMetaData& columns);

// The whole text of EXPLAIN `sql`.
[[nodiscard]] std::string planOf(Connection& connection, std::string_view sql);

}  // namespace bennu::test
