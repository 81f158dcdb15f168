#pragma once

#include <string>
#include <string_view>

#include "interfaces/client/connection_state.h"

namespace bennu::detail {

// A table that a program names with a plain string, as opposed to SQL.
struct NamedTable {
  ast::TableName name;
  std::string sql;
  bool exists = false;
};

// Prefers a table whose name is exactly `name`. A plain name otherwise means what it does unquoted,
// and so does one such as sales.orders.
[[nodiscard]] NamedTable findNamedTable(Session& session, std::string_view schema,
                                        std::string_view name);

// Runs a load of the rows that `open` returns. `target` is the SQL for the table and any columns.
std::int64_t loadRows(StatementState& copy, const std::string& target,
                      decltype(CopyStreams::openRows) open);

}  // namespace bennu::detail
