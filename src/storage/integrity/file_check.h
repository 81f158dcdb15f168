#pragma once

#include "storage/integrity/check_context.h"

namespace bennu {

// Reads every page of one of the table's files. Throws 9004 for a fault.
void verifyFile(const Table& table, const ParquetFile& file, const Cancellation& cancellation);

// Does that for each of the table's Parquet files. Returns false if any has a fault.
bool checkFiles(const CheckContext& context);

}  // namespace bennu
