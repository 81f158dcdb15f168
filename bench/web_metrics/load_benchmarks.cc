// The loads/ benchmarks measure the time from a CSV file to a table that is ready for reports, and
// the start-up time of the shell. The growth/ benchmark repeats the load with ten times the rows.
#include <fmt/format.h>

#include "harness/child_process.h"
#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "web_metrics/benchmarks.h"
#include "web_metrics/csv_file.h"
#include "web_metrics/growth_probe.h"
#include "web_metrics/queries.h"

namespace bench::web_metrics {
namespace {

using std::filesystem::path;

path storedCsv(Tables& tables) {
  const auto write = [&](const path& directory) {
    writeCsv(directory / "rows.csv", tables.rows());
  };
  return tables.stored("csv", write) / "rows.csv";
}

Turn loadBennu(const path& csv, const path& directory) {
  BennuTable table(directory);
  table.create();
  const Stopwatch stopwatch;
  table.copyFrom(csv);
  return {.seconds = stopwatch.seconds(), .answer = table.totals()};
}

Turn loadSqlite(const path& csv, const path& directory) {
  SqliteTable table(directory);
  const Stopwatch stopwatch;
  loadCsv(csv, table);
  return {.seconds = stopwatch.seconds(), .answer = table.totals()};
}

Turn loadDuckDb(const path& csv, const path& directory) {
  DuckDb database(directory);
  database.run(
      "CREATE TABLE web_stat (host VARCHAR, domain VARCHAR, feature VARCHAR, date TIMESTAMP, core "
      "BIGINT, "
      "db BIGINT, active_visitor INTEGER, PRIMARY KEY (host, domain, feature, date))");
  const Stopwatch stopwatch;
  database.run(fmt::format("COPY web_stat FROM {} (HEADER false)", pathLiteral(csv)));
  database.run("CHECKPOINT");
  return {.seconds = stopwatch.seconds(), .answer = database.run(totalsSql).answer};
}

void measureLoad(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const path csv = storedCsv(tables);
  const auto loader = [&](Turn (*load)(const path&, const path&)) {
    return [&, load](int /*round*/) {
      const ScratchDirectory scratch = tables.scratch();
      settle();
      return load(csv, scratch.path());
    };
  };
  const std::vector<double> seconds = runContest(state, {{"bennu", loader(loadBennu)},
                                                         {"sqlite", loader(loadSqlite)},
                                                         {"duckdb", loader(loadDuckDb)}});
  const std::string name = "CSV into an empty table, sealed";
  scores.add({name, "s", seconds[0], "SQLite", seconds[1], {Goal::TimesFaster, 2}});
  scores.add({name, "s", seconds[0], "DuckDB with its key", seconds[2], {Goal::TimesFaster, 2}});
}

// Times a shell process from its start to its end.
Turn runShell(const std::vector<std::string>& arguments) {
  return timeTurn([&] {
    ChildProcess shell(arguments);
    std::ignore = shell.readLine();  // Skip the header.
    return Answer{{shell.readLine()}};
  });
}

void measureShellStart(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const ScratchDirectory scratch = tables.scratch();
  const auto bennu = [&](int /*round*/) {
    return runShell({BENNU_SHELL, scratch.path() / "bennu", "--format", "csv", "-c", "SELECT 1"});
  };
  const auto duckDb = [&](int /*round*/) {
    return runShell(
        {"duckdb", "-no-init", "-csv", scratch.path() / "data.duckdb", "-c", "SELECT 1"});
  };
  const std::vector<double> seconds = runContest(state, {{"bennu", bennu}, {"duckdb", duckDb}});
  scores.add({"the shell runs SELECT 1",
              "ms",
              seconds[0] * 1e3,
              "DuckDB",
              seconds[1] * 1e3,
              {Goal::AtMost, 10}});
}

void measureGrowth(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  LoadCost small;
  LoadCost large;
  runAlone(state, [&] {
    small = probeLoad(tables.scratch().path(), tables.rows());
    large = probeLoad(tables.scratch().path(), tables.rows() * 10);
  });
  const Target target{Goal::AtMost, 1.5};
  const std::string peer = "a tenth of the rows";
  scores.add(
      {"load of ten times the rows", "ns/row", large.loadNanos, peer, small.loadNanos, target});
  scores.add(
      {"Q1 to Q5 on ten times the rows", "ns/row", large.scanNanos, peer, small.scanNanos, target});
  scores.add({"peak memory for ten times the rows",
              "MB",
              large.peakBytes / 1e6,
              "the limit",
              3'000,
              {Goal::Below, 1}});
}

}  // namespace

void addLoadBenchmarks(Suite& suite, Tables& tables) {
  suite.add("loads/csv", 3, measureLoad, std::ref(tables));
  suite.add("loads/shell_start", 21, measureShellStart, std::ref(tables));
}

void addGrowthBenchmark(Suite& suite, Tables& tables) {
  suite.add("growth/load", 1, measureGrowth, std::ref(tables));
}

}  // namespace bench::web_metrics
