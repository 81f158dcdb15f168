// The model/ benchmarks measure the cost of atomic upserts, tenants and tenant views.
#include "data_model/benchmarks.h"

#include <bennu/bennu.h>
#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <vector>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/sqlite.h"

namespace bench::data_model {
namespace {

using std::filesystem::path;

constexpr int counterThreads = 8;
constexpr std::int64_t counters = 16;
constexpr std::string_view ticketSql =
    "CREATE TABLE ticket (org VARCHAR NOT NULL, kind CHAR(3) NOT NULL, num BIGINT NOT NULL, title "
    "VARCHAR, "
    "severity INTEGER, PRIMARY KEY (org, kind, num)) MULTI_TENANT = TRUE";
constexpr std::string_view viewSql =
    "CREATE VIEW defect (build INTEGER) AS SELECT * FROM ticket WHERE kind = 'BUG'";

bennu::Database open(const path& directory) {
  return bennu::Database::open("bennu:" + directory.string(),
                               {{"Durability", "process"}, {"AutoCommit", "true"}});
}

template <typename Work>
double timeOnThreads(const Work& work) {
  const Stopwatch stopwatch;
  std::vector<std::future<void>> threads(counterThreads);
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
  for (std::future<void>& thread : threads) thread.get();
  return stopwatch.seconds();
}

void measureCounter(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                    std::int64_t rows) {
  const std::int64_t steps = std::max<std::int64_t>(rows / 1000, counters);
  const ScratchDirectory scratch = data.scratch();
  const bennu::Database database = open(scratch.path() / "bennu");
  bennu::Connection conn = database.connect();
  conn.execute("CREATE TABLE counter (k BIGINT PRIMARY KEY, n BIGINT)");
  Sqlite sqlite(scratch.path() / "sqlite");
  sqlite.run("CREATE TABLE counter (k INTEGER PRIMARY KEY, n INTEGER) WITHOUT ROWID");

  const auto countInBennu = [&] {
    bennu::Connection own = database.connect();
    bennu::PreparedStatement add =
        own.prepareStatement("UPSERT INTO counter VALUES (?, 1) ON DUPLICATE KEY UPDATE n = n + 1");
    for (std::int64_t step = 0; step < steps; ++step) {
      add.setLong(1, step % counters);
      add.executeUpdate();
    }
  };
  const auto countInSqlite = [&] {
    Sqlite own(scratch.path() / "sqlite");
    SqliteStatement add =
        own.prepare("INSERT INTO counter VALUES (?, 1) ON CONFLICT DO UPDATE SET n = n + 1");
    for (std::int64_t step = 0; step < steps; ++step) {
      add.bind(1, step % counters);
      add.step();
    }
  };
  constexpr std::string_view totalSql = "SELECT SUM(n) FROM counter";
  const auto bennuTotal = [&] {
    return Answer{{std::get<0>(*conn.query<std::string>(totalSql).begin())}};
  };
  const std::vector<double> seconds = runContest(
      state,
      {{"bennu", [&](int /*round*/) { return Turn{timeOnThreads(countInBennu), bennuTotal()}; }},
       {"sqlite",
        [&](int /*round*/) { return Turn{timeOnThreads(countInSqlite), sqlite.run(totalSql)}; }}});
  const auto count = static_cast<double>(steps * counterThreads);
  scores.add({"16 counters from 8 threads",
              "steps/s",
              count / seconds[0],
              "SQLite",
              count / seconds[1],
              {Goal::AtLeast, 2}});
}

void measureViewLookup(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                       std::int64_t rows) {
  const std::int64_t tickets = rows / 10;
  const std::int64_t lookups = std::min<std::int64_t>(tickets, 50'000);
  const ScratchDirectory scratch = data.scratch();
  const bennu::Database database = open(scratch.path());
  bennu::Connection all = database.connect();
  all.execute(ticketSql);
  bennu::Connection tenant = database.connect({{"TenantId", "pine"}});
  tenant.execute(viewSql);
  tenant.execute(
      "INSERT INTO defect (num, title, severity, build) WITH RECURSIVE c (n) AS (SELECT 0 UNION "
      "ALL "
      "SELECT n + 1 FROM c WHERE n + 1 < ?) SELECT n, 'ticket ' || n, n % 5, n % 100 FROM c",
      tickets);
  all.execute("UPDATE STATISTICS ticket");
  settle();

  const auto turnOf = [&](bennu::PreparedStatement& lookup) {
    return [&](int round) {
      return timeTurn([&] {
        std::int64_t sum = 0;
        for (std::int64_t i = 0; i < lookups; ++i) {
          lookup.setLong(1, (round * lookups + i) * 7919 % tickets);
          bennu::ResultSet found = lookup.executeQuery();
          if (found.next()) sum += std::ssize(found.getStringView(1)) + found.getLong(2);
        }
        return Answer{{std::to_string(sum)}};
      });
    };
  };
  bennu::PreparedStatement throughView =
      tenant.prepareStatement("SELECT title, severity FROM defect WHERE num = ?");
  bennu::PreparedStatement onTable = all.prepareStatement(
      "SELECT title, severity FROM ticket WHERE org = 'pine' AND kind = 'BUG' AND num = ?");
  const std::vector<double> seconds =
      runContest(state, {{"view", turnOf(throughView)}, {"table", turnOf(onTable)}});
  const double scale = 1e6 / static_cast<double>(lookups);
  scores.add({"lookup through a tenant's view",
              "us",
              seconds[0] * scale,
              "the table",
              seconds[1] * scale,
              {Goal::AtMost, 1.2}});
}

void addTenantView(const bennu::Database& database, std::int64_t tenant) {
  database.connect({{"TenantId", std::to_string(tenant)}}).execute(viewSql);
}

// Returns a database that has `views` tenant views. It is a copy, because the benchmarks add views.
path withViews(DataDirectory& data, std::int64_t views, const path& copy) {
  const auto load = [&](const path& directory) {
    const bennu::Database database = open(directory);
    database.connect().execute(ticketSql);
    for (std::int64_t tenant = 0; tenant < views; ++tenant) addTenantView(database, tenant);
  };
  return copyDatabase(data.stored(fmt::format("tenant-views-{}", views), load), copy);
}

void measureManyViews(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                      std::int64_t rows, bool creates) {
  const std::int64_t many = std::max<std::int64_t>(rows / 1000, 10);
  const ScratchDirectory scratch = data.scratch();
  const auto contenderWith = [&](std::int64_t views) {
    const path directory = withViews(data, views, scratch.path() / std::to_string(views));
    return Contender{std::to_string(views), [=](int round) {
                       Stopwatch stopwatch;
                       const bennu::Database database = open(directory);
                       (void)database.connect({{"TenantId", "0"}})
                           .query<std::int64_t>("SELECT num FROM defect")
                           .begin();
                       if (creates) {
                         stopwatch = Stopwatch();
                         addTenantView(database, views + round);
                       }
                       return Turn{.seconds = stopwatch.seconds()};
                     }};
  };
  const std::vector<double> seconds =
      runContest(state, {contenderWith(many), contenderWith(many / 10)});
  scores.add({fmt::format("{} with {} tenant views",
                          creates ? "CREATE VIEW" : "open and first query", many),
              "ms",
              seconds[0] * 1e3,
              fmt::format("{} views", many / 10),
              seconds[1] * 1e3,
              {Goal::AtMost, 2}});
}

}  // namespace

void addBenchmarks(Suite& suite, std::int64_t rows) {
  suite.add("model/counter", 5, measureCounter, std::ref(suite.data()), rows);
  suite.add("model/view_lookup", 11, measureViewLookup, std::ref(suite.data()), rows);
  suite.add("model/many_views/open", 15, measureManyViews, std::ref(suite.data()), rows, false);
  suite.add("model/many_views/create", 15, measureManyViews, std::ref(suite.data()), rows, true);
}

}  // namespace bench::data_model
