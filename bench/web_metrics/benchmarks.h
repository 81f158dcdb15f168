// Registers the groups of web-metrics benchmarks. `tables` must outlive the suite's run.
#pragma once

#include "harness/suite.h"
#include "web_metrics/tables.h"

namespace bench::web_metrics {

void addRowBenchmarks(Suite& suite, Tables& tables);
void addWriteBenchmarks(Suite& suite, Tables& tables);
void addOpenBenchmarks(Suite& suite, Tables& tables);
void addMemoryBenchmarks(Suite& suite, Tables& tables);
void addReportBenchmarks(Suite& suite, Tables& tables);
void addLoadBenchmarks(Suite& suite, Tables& tables);
void addGrowthBenchmark(Suite& suite, Tables& tables);

}  // namespace bench::web_metrics
