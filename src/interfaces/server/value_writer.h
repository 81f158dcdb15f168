#pragma once

#include <bennu/result_set.h>

#include "interfaces/server/types.h"

namespace bennu::server {

// The current row as a DataRow, with each value converted to the type of its column.
void writeRow(std::string& out, const ResultSet& row, std::span<const WireColumn> columns,
              const Formats& formats);

}  // namespace bennu::server
