#pragma once

#include <filesystem>

#include "storage/table/catalog_manager.h"

namespace bennu {

// Copies the database, as of one snapshot, into a folder or an s3:// prefix that is absent or
// empty. The backup has its own copies of all Parquet files. It blocks no reader or writer.
// `target` cannot be opened as a database until the backup has succeeded.
void backUp(CatalogManager& source, const std::filesystem::path& target,
            const Cancellation& cancellation);

}  // namespace bennu
