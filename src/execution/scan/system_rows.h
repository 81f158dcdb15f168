#pragma once

#include <functional>

#include "base/types/named_rows.h"
#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "storage/catalog/sequences.h"
#include "storage/table/catalog_version.h"

namespace bennu {

// The rows of a system table, with all of its columns. An empty `tenant` sees those of all tenants.
[[nodiscard]] RowBuffer makeSystemRows(const Table& system, const CatalogVersion& version,
                                       const Sequences& sequences, const std::string& tenant,
                                       const AddActivityRows& addActivityRows);

}  // namespace bennu
