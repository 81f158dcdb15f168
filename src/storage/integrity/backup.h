#pragma once

#include <filesystem>

#include "storage/table/catalog_manager.h"

namespace bennu {

// Makes `target`, which must be absent or empty, a database with what one snapshot sees, and with
// its own copies of all Parquet files. It holds up no reader or writer. Until it has succeeded,
// `target` does not open as a database.
void backUp(CatalogManager& source, const std::filesystem::path& target,
            const Cancellation& cancellation);

}  // namespace bennu
