// Support for CSV and Parquet files, and for buckets. It is in a separate library, bennu::files,
// because it depends on Apache Arrow and the AWS SDK.
#pragma once

#include <bennu/export.h>

namespace bennu {

// Enables COPY, Parquet tables, archived ranges and s3:// URLs for every database in this process.
// This function may be called at any time, from any thread, and more than once.
BENNU_API void enableFiles();

}  // namespace bennu
