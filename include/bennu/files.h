// CSV and Parquet. They are in a library of their own, bennu::files, as it brings Apache Arrow with
// it.
#pragma once

#include <bennu/export.h>

namespace bennu {

// Adds COPY, Parquet tables and archived ranges to every database of this process. It may be called
// at any time, from any thread, and more than once.
BENNU_API void enableFiles();

}  // namespace bennu
