// The reports/ benchmarks compare queries over the whole table with DuckDB and SQLite. Bennu is
// free to choose how it reads the table.
#include "harness/contest.h"
#include "harness/timing.h"
#include "web_metrics/benchmarks.h"
#include "web_metrics/queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

namespace bench::web_metrics {
namespace {

// A time under 1 ms counts as 1 ms, which is the resolution of DuckDB's timer.
double flooredMillis(double seconds) { return std::max(1.0, seconds * 1e3); }

// Repeats a fast query, whose time would be swamped by noise, and returns the median. A slow query
// runs once.
Turn repeatWhileQuick(const std::function<Turn()>& run) {
  constexpr double enoughSeconds = 0.25;
  constexpr std::size_t maxRuns = 9;
  const Stopwatch stopwatch;
  Turn turn = run();
  std::vector<double> samples{turn.seconds};
  while (samples.size() < maxRuns && stopwatch.seconds() < enoughSeconds) {
    const Turn again = run();
    requireSameAnswer("the first run", turn.answer, "a later run", again.answer);
    samples.push_back(again.seconds);
  }
  turn.seconds = median(samples);
  return turn;
}

template <typename Table>
Turn ask(Table& table, const std::string& sql) {
  return timeTurn([&] { return table.query(sql); });
}

Turn ask(DuckDb& database, const std::string& sql) { return database.run(sql); }

template <typename Engine>
Contender asking(const std::string& name, Engine& engine, const std::string& sql) {
  const auto run = [&engine, sql] { return ask(engine, sql); };
  return {name, [run](int /*round*/) { return repeatWhileQuick(run); }};
}

struct Millis {
  double bennu = 0;
  double duckDb = 0;
};
using MillisByQuery = std::map<std::string_view, Millis>;

void scoreGeometricMean(Scoreboard& scores, const MillisByQuery& times) {
  const double exponent = 1.0 / static_cast<double>(times.size());
  Millis mean{.bennu = 1, .duckDb = 1};
  for (const auto& [query, millis] : times) {
    mean.bennu *= std::pow(millis.bennu, exponent);
    mean.duckDb *= std::pow(millis.duckDb, exponent);
  }
  const Target target{Goal::AtMost, 1};
  scores.add({"Q1 to Q5, geometric mean", "ms", mean.bennu, "DuckDB", mean.duckDb, target});
}

// Measures one of Q1 to Q5. The last of the five to run also scores their geometric mean.
void measureOneOfFive(benchmark::State& state, Scoreboard& scores, Tables& tables,
                      const Query& query, const std::shared_ptr<MillisByQuery>& times) {
  const std::vector<double> seconds =
      runContest(state, {asking("bennu", tables.bennu(), query.sql(Dialect::Bennu)),
                         asking("duckdb", tables.duckDb(), query.sql(Dialect::DuckDb)),
                         asking("sqlite", tables.sqlite(), query.sql(Dialect::Sqlite))});
  const std::string name(query.name);
  const double bennu = flooredMillis(seconds[0]);
  const double duckDb = flooredMillis(seconds[1]);
  scores.add({name, "ms", bennu, "DuckDB", duckDb});
  scores.add({name, "ms", bennu, "SQLite", flooredMillis(seconds[2]), {Goal::TimesFaster, 20}});

  (*times)[query.name] = {.bennu = bennu, .duckDb = duckDb};
  if (times->size() == fiveQueries.size()) {
    scoreGeometricMean(scores, *times);
    times->clear();
  }
}

void measureVaried(benchmark::State& state, Scoreboard& scores, Tables& tables,
                   const Query& query) {
  const std::vector<double> seconds =
      runContest(state, {asking("bennu", tables.bennu(), query.sql(Dialect::Bennu)),
                         asking("duckdb", tables.duckDb(), query.sql(Dialect::DuckDb))});
  scores.add({.name = fmt::format("report {}", query.name),
              .unit = "ms",
              .bennu = flooredMillis(seconds[0]),
              .peerName = "DuckDB",
              .peer = flooredMillis(seconds[1]),
              .target = {Goal::AtMost, 2}});
}

void measureSize(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const std::filesystem::path bennuFiles = tables.bennuFiles();
  const std::filesystem::path sqliteFiles = tables.sqliteFiles();
  runAlone(state, [&] {
    const double bennu = static_cast<double>(bytesOnDisk(bennuFiles)) / 1e6;
    const double sqlite = static_cast<double>(bytesOnDisk(sqliteFiles)) / 1e6;
    scores.add({"size on disk", "MB", bennu, "SQLite", sqlite, {Goal::AtMost, 0.7}});
  });
}

// Runs Q1 to Q5 three times over, and returns each query's median time and last answer.
template <typename Table>
std::vector<Turn> askTheFive(Table& table, Dialect dialect) {
  constexpr int passes = 3;
  std::vector<Turn> turns(fiveQueries.size());
  std::vector<std::vector<double>> samples(fiveQueries.size());
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t index = 0; index < turns.size(); ++index) {
      turns[index] = ask(table, fiveQueries[index].sql(dialect));
      samples[index].push_back(turns[index].seconds);
      turns[index].seconds = median(samples[index]);
    }
  }
  return turns;
}

// The engines do not take turns here, because SQLite's turn would give Bennu several seconds for
// background maintenance.
void measureOverwritten(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const ScratchDirectory scratch = tables.scratch();
  const std::vector<Row> rows = randomOverwrites(tables.rows(), tables.rows() / 100, 1);

  SqliteTable sqlite(copyDatabase(tables.sqliteFiles(), scratch.path() / "sqlite"));
  sqlite.upsert(rows, rowsPerBatch);
  const std::vector<Turn> expected = askTheFive(sqlite, Dialect::Sqlite);

  BennuTable bennu(copyDatabase(tables.bennuFiles(), scratch.path() / "bennu"));
  for (const Query& query : fiveQueries) ask(bennu, query.sql(Dialect::Bennu));  // Warms the cache.
  settle();
  bennu.upsert(rows, rowsPerBatch);
  std::vector<Turn> turns;
  runAlone(state, [&] { turns = askTheFive(bennu, Dialect::Bennu); });

  requireSameAnswer("bennu", bennu.totals(), "sqlite", sqlite.totals());
  for (std::size_t index = 0; index < turns.size(); ++index) {
    const std::string_view name = fiveQueries[index].name;
    requireSameAnswer(fmt::format("bennu's {}", name), turns[index].answer, "sqlite",
                      expected[index].answer);
    scores.add({.name = fmt::format("{} after 1% is overwritten", name),
                .unit = "ms",
                .bennu = flooredMillis(turns[index].seconds),
                .peerName = "SQLite",
                .peer = flooredMillis(expected[index].seconds),
                .target = {Goal::TimesFaster, 10}});
  }
}

// No row has expired, so the answers are the same with and without the TTL.
void measureWithTtl(benchmark::State& state, Scoreboard& scores, Tables& tables,
                    const Query& query) {
  const std::filesystem::path loaded = tables.bennuFiles();
  BennuTable expiring(tables.stored("bennu-ttl", [&](const std::filesystem::path& directory) {
    BennuTable table(copyDatabase(loaded, directory));
    table.execute("ALTER TABLE web_stat SET TTL = 315360000");
    table.execute("UPDATE STATISTICS web_stat");
    settle();
  }));
  const std::string sql = query.sql(Dialect::Bennu);
  const std::vector<double> seconds =
      runContest(state, {asking("ttl", expiring, sql), asking("none", tables.bennu(), sql)});
  scores.add({fmt::format("{} with a TTL", query.name),
              "ms",
              seconds[0] * 1e3,
              "no TTL",
              seconds[1] * 1e3,
              {Goal::AtMost, 2}});
}

}  // namespace

void addReportBenchmarks(Suite& suite, Tables& tables) {
  const auto times = std::make_shared<MillisByQuery>();
  for (const Query& query : fiveQueries) {
    const std::string name = fmt::format("reports/{}", query.name);
    suite.add(name, 3, measureOneOfFive, std::ref(tables), query, times);
  }
  for (const Query& query : variedQueries()) {
    const std::string name = fmt::format("reports/varied/{}", query.name);
    suite.add(name, 3, measureVaried, std::ref(tables), query);
  }
  for (const Query& query : fiveQueries)
    suite.add(fmt::format("reports/ttl/{}", query.name), 5, measureWithTtl, std::ref(tables),
              query);
  suite.add("reports/size", 1, measureSize, std::ref(tables));
  suite.add("reports/overwritten", 1, measureOverwritten, std::ref(tables));
}

}  // namespace bench::web_metrics
