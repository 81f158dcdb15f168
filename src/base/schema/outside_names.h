// The names that files, frames and programs give to tables and columns.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <bennu/dialect.h>

namespace bennu {

// Returns the stored form of a name. SQL can then write a plain name unquoted, in any case, and any
// other as it is in quotes.
[[nodiscard]] std::string storedNameOf(std::string_view name, Dialect dialect);

// Replaces an empty name by column1, column2 and so on, by its position, and numbers a repeated
// one, as in id_2.
[[nodiscard]] std::vector<std::string> distinctNames(std::vector<std::string> names);

// Returns the stored forms of distinct names. Those that differ only in case are numbered too.
[[nodiscard]] std::vector<std::string> storedNamesOf(const std::vector<std::string>& names,
                                                     Dialect dialect);

}  // namespace bennu
