#pragma once

#include <bennu/result_set.h>

#include "interfaces/server/types.h"

namespace bennu::server {

// Appends the current row as a DataRow message, with each value converted to its column's type.
void writeRow(std::string& out, const ResultSet& row, std::span<const WireColumn> columns,
              const Formats& formats);

}  // namespace bennu::server
