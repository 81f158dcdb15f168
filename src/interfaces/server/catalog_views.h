#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bennu::server {

// A query that gives the rows of a view of information_schema or pg_catalog, if it is one that is
// offered.
[[nodiscard]] std::optional<std::string> catalogView(std::string_view schema, std::string_view name,
                                                     std::string_view database);

}  // namespace bennu::server
