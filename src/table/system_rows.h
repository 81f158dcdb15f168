#pragma once

#include "table/edition.h"
#include "types/row_buffer.h"

namespace bennu {

// The rows of a system table, with all of its columns.
[[nodiscard]] RowBuffer makeSystemRows(const Table& system, const Edition& edition);

}  // namespace bennu
