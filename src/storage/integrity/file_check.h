#pragma once

#include "storage/integrity/check_context.h"

namespace bennu {

// Reads every page of one of the table's Parquet files. In a file that Bennu did not write, only
// the table's value columns are read. Throws Corruption if the file is damaged.
void verifyFile(const Table& table, const ParquetFile& file, const Cancellation& cancellation);

// Verifies each of the table's Parquet files, and reports the damaged ones. Returns false if any
// file is damaged.
bool checkFiles(const CheckContext& context);

}  // namespace bennu
