// The memory/ benchmarks measure how much memory Bennu adds to the service that hosts it.
#include "harness/contest.h"
#include "web_metrics/benchmarks.h"
#include "web_metrics/memory_probe.h"

#include <algorithm>

namespace bench::web_metrics {
namespace {

constexpr double bytesPerMegabyte = 1e6;

void measureIdle(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const std::filesystem::path directory = tables.bennuFiles();
  IdleMemory memory;
  IdleMemory withSmallCache;
  runAlone(state, [&] {
    memory = probeIdleMemory(directory, tables.rows(), Cache::Default);
    withSmallCache = probeIdleMemory(directory, tables.rows(), Cache::Small);
  });

  const auto score = [&](const std::string& name, double bytes) {
    scores.add({name, "MB", bytes / bytesPerMegabyte, "the limit", 100, {Goal::Below, 1}});
  };
  score("idle memory after opening", memory.afterOpening);
  score("idle memory after lookups and a full scan", memory.afterServing);
  score("idle memory after those, with CacheSize=1MB", withSmallCache.afterServing);
}

// Compares memory growth over the whole scan with growth over its first tenth. If memory grew with
// the table, the ratio would be near 10.
void measureScanMemory(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const std::filesystem::path directory = tables.bennuFiles();
  ScanGrowth growth;
  runAlone(state, [&] { growth = probeScanGrowth(directory, tables.rows()); });
  state.counters["tenth_bytes"] = growth.firstTenth;
  state.counters["whole_bytes"] = growth.wholeTable;

  // A ratio of figures below this floor would show only the allocator's noise.
  constexpr double floorMegabytes = 16;
  scores.add({.name = "memory growth in SELECT *, at least 16 MB",
              .unit = "MB",
              .bennu = std::max(floorMegabytes, growth.wholeTable / bytesPerMegabyte),
              .peerName = "first tenth",
              .peer = std::max(floorMegabytes, growth.firstTenth / bytesPerMegabyte),
              .target = {Goal::AtMost, 1.5}});
}

}  // namespace

void addMemoryBenchmarks(Suite& suite, Tables& tables) {
  suite.add("memory/idle", 1, measureIdle, std::ref(tables));
  suite.add("memory/scan", 1, measureScanMemory, std::ref(tables));
}

}  // namespace bench::web_metrics
