#include "web_metrics/growth_probe.h"

#include <fmt/format.h>

#include "harness/child_process.h"
#include "harness/process_memory.h"
#include "harness/timing.h"
#include "web_metrics/bennu_table.h"
#include "web_metrics/csv_file.h"
#include "web_metrics/queries.h"

namespace bench::web_metrics {
namespace {

double timeFiveQueries(BennuTable& table) {
  std::vector<double> rounds;
  for (int round = 0; round < 5; ++round) {
    const Stopwatch stopwatch;
    for (const Query& query : fiveQueries) std::ignore = table.query(query.sql(Dialect::Bennu));
    rounds.push_back(stopwatch.seconds());
  }
  return median(rounds);
}

}  // namespace

LoadCost probeLoad(const std::filesystem::path& directory, std::int64_t rows) {
  writeCsv(directory / "rows.csv", rows);
  ChildProcess child(
      {"/proc/self/exe", "--probe=growth", fmt::format("--data={}", directory.string())});
  requireSameAnswer("bennu", {{child.readLine()}}, "the file", {{std::to_string(rows)}});
  const double scale = 1e9 / static_cast<double>(rows);
  return {std::stod(child.readLine()) * scale, std::stod(child.readLine()) * scale,
          std::stod(child.readLine())};
}

bool runGrowthProbe(const Options& options) {
  if (options.probe != "growth") return false;
  BennuTable table(options.data / "bennu",
                   {{"MemoryLimit", "1GB"}, {"CacheSize", "1GB"}, {"Durability", "process"}});
  table.create();
  const Stopwatch stopwatch;
  table.copyFrom(options.data / "rows.csv");
  const double loadSeconds = stopwatch.seconds();
  settle();
  const double scanSeconds = timeFiveQueries(table);
  fmt::println("{}\n{}\n{}\n{}", table.totals().at(0).at(0), loadSeconds, scanSeconds,
               peakResidentBytes());
  return true;
}

}  // namespace bench::web_metrics
