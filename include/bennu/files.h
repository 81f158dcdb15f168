// Support for CSV and Parquet files. It is in a separate library, bennu::files, because it depends
// on Apache Arrow.
#pragma once

#include <bennu/export.h>

namespace bennu {

// Enables COPY, Parquet tables and archived ranges for every database in this process. This
// function may be called at any time, from any thread, and more than once.
BENNU_API void enableFiles();

}  // namespace bennu
