// The limits/ benchmarks measure the peak memory of statements whose data is far larger than
// MemoryLimit.
#include <fmt/format.h>

#include <array>

#include "cliffs/benchmarks.h"
#include "harness/child_process.h"
#include "harness/contest.h"
#include "harness/process_memory.h"
#include "peers/bennu_sql.h"

namespace bench::cliffs {
namespace {

constexpr double megabyte = 1 << 20;
constexpr int cacheMegabytes = 32;
// The program itself, and the memory for recent writes.
constexpr double programBytes = 100e6;
constexpr double recentWriteBytes = 100e6;

struct Probe {
  std::string_view name;
  int limitMegabytes = 0;
  std::string_view sql;
  bool writes = false;
};

constexpr auto probes = std::to_array<Probe>({
    {"wide_update", 128, "UPDATE wide SET hits = hits + 1", true},
    {"wide_rewrite", 128, "UPDATE wide SET body = body || '.'", true},
    {"long_value", 64, "SELECT SUM(LENGTH(UPPER(body) || n)) FROM long_value, few"},
    {"long_value_kept", 64, "SELECT MAX(body || n) < 'b' FROM long_value, few"},
    {"long_value_sorted", 64,
     "SELECT COUNT(*) FROM (SELECT body || n AS b FROM long_value, few WHERE n < 300 ORDER BY -n "
     "OFFSET 0) x WHERE b <> ''"},
    {"window", 64,
     "SELECT MAX(total), MAX(place) FROM (SELECT SUM(h) OVER (ORDER BY h) AS total, RANK() OVER "
     "(ORDER BY h) AS place FROM many) x"},
    {"distinct", 64, "SELECT COUNT(DISTINCT h), COUNT(DISTINCT n), COUNT(*) FROM many"},
});

void load(const std::filesystem::path& directory, std::int64_t rows) {
  bennu::Connection connection = connect(directory);
  for (const char* sql : digitsSql) connection.execute(sql);
  for (const char* table : {"wide", "long_value"})
    connection.execute(
        fmt::format("CREATE TABLE {} (id BIGINT PRIMARY KEY, hits INTEGER, body VARCHAR)", table));
  connection.execute(
      fmt::format("INSERT INTO wide SELECT n, 0, LPAD('', 100000, '' || h) FROM ({}) x",
                  numbersSql(rows / 1250)));
  connection.execute("INSERT INTO long_value VALUES (1, 0, ?)", std::string(1'000'000, 'a'));
  for (const auto& [table, count] : {std::pair("few", rows / 5000), std::pair("many", rows / 2)}) {
    connection.execute(fmt::format("CREATE TABLE {} (n BIGINT PRIMARY KEY, h BIGINT)", table));
    connection.execute(fmt::format("INSERT INTO {} {}", table, numbersSql(count)));
  }
}

void measure(benchmark::State& state, Scoreboard& scores, DataDirectory& data, std::int64_t rows,
             const Probe& probe) {
  const ScratchDirectory scratch = data.scratch();
  const std::filesystem::path directory =
      copyDatabase(data.stored(fmt::format("limits-{}", rows),
                               [&](const std::filesystem::path& path) { load(path, rows); }),
                   scratch.path() / "copy");
  double peak = 0;
  runAlone(state, [&] {
    ChildProcess child({"/proc/self/exe", fmt::format("--probe={}", probe.name),
                        fmt::format("--data={}", directory.string())});
    peak = std::stod(child.readLine());
  });
  const double allowed = (probe.limitMegabytes + cacheMegabytes) * megabyte + programBytes +
                         (probe.writes ? recentWriteBytes : 0);
  scores.add({fmt::format("peak memory of {}", probe.name),
              "MB",
              peak / 1e6,
              "the limits",
              allowed / 1e6,
              {Goal::AtMost, 1}});
}

}  // namespace

void addMemoryBenchmarks(Suite& suite, std::int64_t rows) {
  for (const Probe& probe : probes)
    suite.add(fmt::format("limits/{}", probe.name), 1, measure, std::ref(suite.data()), rows,
              probe);
}

bool runMemoryProbe(const Options& options) {
  const auto* probe = std::ranges::find(probes, options.probe, &Probe::name);
  if (probe == probes.end()) return false;
  bennu::Connection connection = bennu::DriverManager::getConnection(
      fmt::format("bennu:{};AutoCommit=true;MemoryLimit={}MB;CacheSize={}MB", options.data.string(),
                  probe->limitMegabytes, cacheMegabytes));
  if (probe->writes) {
    connection.execute(probe->sql);
  } else {
    (void)answerOf(connection.createStatement().executeQuery(probe->sql));
  }
  fmt::println("{}", peakResidentBytes());
  return true;
}

}  // namespace bench::cliffs
