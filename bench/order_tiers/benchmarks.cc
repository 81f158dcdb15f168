// The tiers/ benchmarks compare reports on Parquet files with DuckDB on the same files, and measure
// partition pruning, lookups in hot ranges, and archiving.
#include "order_tiers/benchmarks.h"

#include <fmt/format.h>

#include <array>

#include "harness/contest.h"
#include "harness/timing.h"
#include "order_tiers/archive_probe.h"
#include "peers/bennu_sql.h"
#include "peers/duckdb.h"

namespace bench::order_tiers {
namespace {

using std::filesystem::path;

struct Report {
  std::string_view name;
  std::string_view sql;  // {} stands for the condition that selects the months.
};

constexpr auto reports = std::to_array<Report>({
    {"by_region", "SELECT region, COUNT(*), SUM(total) FROM sale WHERE {} GROUP BY region"},
    {"by_month",
     "SELECT month, SUM(quantity), MAX(total) FROM sale WHERE {} AND quantity > 3 GROUP BY month"},
    {"best_buyers",
     "SELECT buyer, SUM(total) AS spent FROM sale WHERE {} GROUP BY buyer ORDER BY spent DESC, "
     "buyer LIMIT 10"},
});

struct Tier {
  std::string_view name;
  bool isArchive = false;
};

constexpr auto tiers = std::to_array<Tier>({{"archived", true}, {"parquet", false}});

auto queryOf(bennu::Connection& connection, const std::string& sql) {
  return [&connection, &sql](int /*round*/) {
    return timeTurn([&] { return answerOf(connection.createStatement().executeQuery(sql)); });
  };
}

void measureReport(benchmark::State& state, Scoreboard& scores, Sales& sales, const Tier& tier,
                   const Report& report) {
  const path directory = tier.isArchive ? sales.tiered() : sales.parquet();
  bennu::Connection bennu = connect(directory);
  const ScratchDirectory scratch = sales.scratch();
  DuckDb duckDb(scratch.path());
  duckDb.run("SET parquet_metadata_cache = true");
  duckDb.run(fmt::format("CREATE VIEW sale AS FROM read_parquet({})",
                         pathLiteral(directory / "**" / "*.parquet")));

  const std::string sql = fmt::format(
      fmt::runtime(report.sql), fmt::format("month < '{}'", monthName(monthCount - hotMonthCount)));
  const std::vector<double> seconds = runContest(
      state,
      {{"bennu", queryOf(bennu, sql)}, {"duckdb", [&](int /*round*/) { return duckDb.run(sql); }}});
  scores.add({fmt::format("{} of 18 {} months", report.name, tier.name),
              "ms",
              seconds[0] * 1e3,
              "DuckDB",
              seconds[1] * 1e3,
              {Goal::AtMost, 2}});
}

void measurePruning(benchmark::State& state, Scoreboard& scores, Sales& sales, bool isParquet) {
  bennu::Connection many = connect(isParquet ? sales.parquet() : sales.hot());
  bennu::Connection few = connect(isParquet ? sales.parquet(2) : sales.hot(2));
  settle();
  const std::string sql =
      fmt::format(fmt::runtime(reports[0].sql), fmt::format("month = '{}'", monthName(1)));
  const std::vector<double> seconds =
      runContest(state, {{"many", queryOf(many, sql)}, {"few", queryOf(few, sql)}});
  scores.add({fmt::format("one {} month of 24", isParquet ? "parquet" : "hot"),
              "ms",
              seconds[0] * 1e3,
              "one of 2",
              seconds[1] * 1e3,
              {Goal::AtMost, 1.2}});
}

// Looks up `count` scattered orders from the `months` months that start at `firstMonth`.
Turn lookUp(bennu::Connection& connection, const Sales& sales, int firstMonth, int months,
            std::int64_t count) {
  constexpr std::int64_t primeStride = 1'000'003;
  bennu::PreparedStatement statement =
      connection.prepareStatement("SELECT quantity, buyer FROM sale WHERE id = ? AND month = ?");
  std::array<std::string, monthCount> names;
  for (int month = 0; month < monthCount; ++month) names[month] = monthName(month);
  return timeTurn([&] {
    std::int64_t sum = 0;
    for (std::int64_t lookup = 0; lookup < count; ++lookup) {
      const std::int64_t id =
          firstMonth * sales.rowsInMonth() + lookup * primeStride % (months * sales.rowsInMonth());
      statement.setLong(1, id);
      statement.setString(2, names[id / sales.rowsInMonth()]);
      for (bennu::ResultSet row = statement.executeQuery(); row.next();) sum += row.getLong(1);
    }
    return Answer{{std::to_string(sum)}};
  });
}

void measureLookups(benchmark::State& state, Scoreboard& scores, Sales& sales, bool isHot) {
  bennu::Connection tiered = connect(sales.tiered());
  bennu::Connection plain = connect(sales.unpartitioned());
  settle();
  const int coldMonths = monthCount - hotMonthCount;
  const std::int64_t count = std::min<std::int64_t>(isHot ? 50'000 : 100, sales.rowsInMonth());
  const auto reader = [&](bennu::Connection& connection) {
    return [&](int /*round*/) {
      return lookUp(connection, sales, isHot ? coldMonths : 0, isHot ? hotMonthCount : coldMonths,
                    count);
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"tiered", reader(tiered)}, {"plain", reader(plain)}});
  const double scale = 1e6 / static_cast<double>(count);
  scores.add({isHot ? "lookup in a hot range" : "lookup in an archived range", "us",
              seconds[0] * scale, "unpartitioned", seconds[1] * scale,
              isHot ? Target{Goal::AtMost, 1.2} : Target{}});
}

// The sizes are measured over the whole directory, so they include space that is not reclaimed.
void measureArchiving(benchmark::State& state, Scoreboard& scores, Sales& sales) {
  const ScratchDirectory scratch = sales.scratch();
  const path directory = copyDatabase(sales.hot(), scratch.path() / "bennu");
  const auto megabytes = [&] { return static_cast<double>(bytesOnDisk(directory)) / 1e6; };
  const double before = megabytes();
  double growth = 0;
  runAlone(state, [&] { growth = probeArchiving(directory); });
  scores.add({"the database with every range archived",
              "MB",
              megabytes(),
              "all hot",
              before,
              {Goal::AtMost, 0.4}});
  scores.add({"memory for archiving",
              "MiB",
              growth / (1 << 20),
              "MemoryLimit",
              archiveLimitMegabytes,
              {Goal::AtMost, 1}});
}

}  // namespace

void addBenchmarks(Suite& suite, Sales& sales) {
  for (const Tier& tier : tiers) {
    for (const Report& report : reports)
      suite.add(fmt::format("tiers/{}/{}", tier.name, report.name), 7, measureReport,
                std::ref(sales), tier, report);
  }
  suite.add("tiers/pruning/hot", 41, measurePruning, std::ref(sales), false);
  suite.add("tiers/pruning/parquet", 41, measurePruning, std::ref(sales), true);
  suite.add("tiers/lookup/hot", 11, measureLookups, std::ref(sales), true);
  suite.add("tiers/lookup/archived", 3, measureLookups, std::ref(sales), false);
  suite.add("tiers/archiving", 1, measureArchiving, std::ref(sales));
}

}  // namespace bench::order_tiers
