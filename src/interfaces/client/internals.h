#pragma once

#include <bennu/connection.h>
#include "interfaces/client/statement_state.h"

namespace bennu::detail {

// Gives the library's free functions the state behind a handle. Each throws if the handle is
// closed.
struct Internals {
  static ConnectionState& stateOf(const Connection& connection) { return connection.state(); }
  static StatementState& stateOf(const StatementBase& statement) { return statement.state(); }
  static StatementState& stateOf(const ResultSet& rows) { return rows.state(); }
};

}  // namespace bennu::detail
