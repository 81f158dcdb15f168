// Bennu stores a plain name in upper case, and PostgreSQL shows it in lower case. So the two cases
// are exchanged at the edge of the postgres dialect, and a name of mixed case stays as it is.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bennu::postgres {

// Converts a stored name to the name that PostgreSQL's dialect shows, or back.
[[nodiscard]] std::string swapCase(std::string_view name);

// These do the same for a schema. The schema that has no name is called public.
[[nodiscard]] std::string shownSchema(std::string_view stored);
[[nodiscard]] std::string storedSchema(std::string_view shown);

inline constexpr std::string_view catalogSchema = "PG_CATALOG";
inline constexpr std::string_view informationSchema = "INFORMATION_SCHEMA";

// Joins stored names with underscores, into the stored form of the name that PostgreSQL would make
// of them.
[[nodiscard]] std::string joinNames(std::span<const std::string> names);

}  // namespace bennu::postgres
