#include "web_metrics/memory_probe.h"

#include "harness/child_process.h"
#include "harness/process_memory.h"
#include "harness/timing.h"
#include "web_metrics/bennu_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace bench::web_metrics {
namespace {

using std::filesystem::path;

void requireCount(const std::string& counted, std::int64_t rows) {
  requireSameAnswer("bennu", {{counted}}, "the table", {{std::to_string(rows)}});
}

void printIdleMemory(BennuTable& table, std::int64_t rows) {
  const std::int64_t afterOpening = residentBytes();

  // Keys are made one at a time, so that the probe itself holds no memory.
  constexpr std::int64_t lookups = 100'000;
  constexpr std::int64_t primeStride = 1'000'003;
  Digest found;
  Digest expected;
  for (std::int64_t lookup = 0; lookup < std::min(lookups, rows); ++lookup) {
    const Row row = rowAt(lookup * primeStride % rows);
    table.lookUp(row.key, found);
    expected.add(row.key.date, row.values);
  }
  requireSameAnswer("bennu", found.answer(), "the table", expected.answer());

  const Answer scanned = table.query("SELECT /*+ NO_COLUMNAR */ COUNT(*), SUM(db) FROM web_stat");
  requireCount(scanned.at(0).at(0), rows);
  requireCount(table.totals().at(0).at(0), rows);
  settle();
  fmt::print("{}\n{}\n", afterOpening, residentBytes());
}

void printScanGrowth(BennuTable& table, std::int64_t rows) {
  const std::int64_t rowsPerSample = rows / 1'000;
  const std::int64_t idle = residentBytes();
  std::int64_t peak = idle;
  std::int64_t peakInFirstTenth = idle;
  std::int64_t read = 0;

  bennu::ResultSet results = table.stream("SELECT * FROM web_stat");
  while (results.next()) {
    if (++read % rowsPerSample != 0) continue;
    peak = std::max(peak, residentBytes());
    if (read <= rows / 10) peakInFirstTenth = peak;
  }
  requireCount(std::to_string(read), rows);
  fmt::print("{}\n{}\n", peakInFirstTenth - idle, peak - idle);
}

template <typename Figures>
Figures askChild(std::string_view probe, const path& directory, std::int64_t rows) {
  ChildProcess child({"/proc/self/exe", fmt::format("--probe={}", probe),
                      fmt::format("--data={}", directory.string()),
                      fmt::format("--rows={}", rows)});
  const double first = std::stod(child.readLine());
  const double second = std::stod(child.readLine());
  return {first, second};
}

}  // namespace

IdleMemory probeIdleMemory(const path& directory, std::int64_t rows, Cache cache) {
  return askChild<IdleMemory>(cache == Cache::Default ? "idle" : "idle-small", directory, rows);
}

ScanGrowth probeScanGrowth(const path& directory, std::int64_t rows) {
  return askChild<ScanGrowth>("scan", directory, rows);
}

void runMemoryProbe(const Options& options) {
  // Reads fill the cache, which has its own limit. The probes with a small one show what else
  // grows.
  BennuTable table(options.data, options.probe == "idle" ? bennu::Properties()
                                                         : bennu::Properties{{"CacheSize", "1MB"}});
  settle();
  if (options.probe == "scan") {
    printScanGrowth(table, options.rows);
  } else {
    printIdleMemory(table, options.rows);
  }
}

}  // namespace bench::web_metrics
