#pragma once

#include <functional>

#include "base/types/named_rows.h"
#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "storage/catalog/sequences.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// Returns the rows of a system table, with all of its columns. If `tenant` is empty, the rows of
// all tenants are included.
[[nodiscard]] RowBuffer makeSystemRows(const Table& system, const CatalogVersion& version,
                                       const Sequences& sequences, const std::string& tenant,
                                       const AddActivityRows& addActivityRows);

}  // namespace bennu
