#pragma once

#include "catalog/sequences.h"
#include "table/edition.h"
#include "types/row_buffer.h"

namespace bennu {

// The rows of a system table, with all of its columns. An empty `tenant` sees those of all tenants.
[[nodiscard]] RowBuffer makeSystemRows(const Table& system, const Edition& edition,
                                       const Sequences& sequences, const std::string& tenant);

}  // namespace bennu
