#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bennu::server {

// Returns a query that emulates a view of information_schema or pg_catalog, or nullopt if the
// server does not offer that view.
[[nodiscard]] std::optional<std::string> catalogView(std::string_view schema, std::string_view name,
                                                     std::string_view database);

}  // namespace bennu::server
