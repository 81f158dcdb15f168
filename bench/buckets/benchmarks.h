#pragma once

#include "harness/suite.h"

namespace bench::buckets {

// Adds the benchmarks of a database in a bucket, behind a proxy that adds 20 ms to each request.
// They need the S3 server that `make bench-buckets` starts. The cold one has about 1 KB for each of
// the options' rows.
void addBenchmarks(Suite& suite, const Options& options);

}  // namespace bench::buckets
