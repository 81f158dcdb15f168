// Each of the cliffs/ benchmarks checks that the cost of some work does not grow with something
// that it should not depend on.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

#include "cliffs/benchmarks.h"
#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"

namespace bench::cliffs {
namespace {

// A new database in a scratch directory, which has the table that numbersSql() needs.
struct Scratch {
  explicit Scratch(DataDirectory& data)
      : directory(data.scratch()), connection(connect(directory.path())) {
    for (const char* sql : digitsSql) connection.execute(sql);
  }

  [[nodiscard]] Turn time(const std::string& sql) {
    return timeTurn([&] { return answerOf(connection.createStatement().executeQuery(sql)); });
  }

  ScratchDirectory directory;
  bennu::Connection connection;
};

// The queue is `backlog` jobs long all the time.
void measureQueue(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                  std::int64_t jobs, std::int64_t backlog) {
  Scratch scratch(data);
  bennu::Connection& connection = scratch.connection;
  connection.execute("CREATE TABLE job (id BIGINT PRIMARY KEY, task VARCHAR)");
  connection.execute(
      fmt::format("INSERT INTO job SELECT n, 'send a letter' FROM ({}) x", numbersSql(backlog)));
  bennu::PreparedStatement put =
      connection.prepareStatement("INSERT INTO job VALUES (?, 'send a letter')");
  bennu::PreparedStatement take =
      connection.prepareStatement("DELETE FROM job ORDER BY id LIMIT 1 RETURNING id");

  std::vector<double> micros;
  runAlone(state, [&] {
    for (std::int64_t job = 0; job < jobs; ++job) {
      const Stopwatch stopwatch;
      put.setLong(1, backlog + job);
      put.executeUpdate();
      bennu::ResultSet taken = take.executeQuery();
      if (!taken.next() || taken.getLong(1) != job)
        throw std::runtime_error("The queue gave the wrong job.");
      micros.push_back(stopwatch.seconds() * 1e6);
    }
  });
  const std::int64_t some = jobs / 100 + 1;
  scores.add({fmt::format("the last jobs of a queue of {}", backlog),
              "us",
              median({micros.end() - some, micros.end()}),
              "the first jobs",
              median({micros.begin(), micros.begin() + some}),
              {Goal::AtMost, 3}});
}

void measureDeletion(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                     std::int64_t rows) {
  constexpr double patience = 10;
  const std::string first = "SELECT id FROM event ORDER BY id LIMIT 1";
  Scratch scratch(data);
  scratch.connection.execute("CREATE TABLE event (id BIGINT PRIMARY KEY, detail VARCHAR)");
  scratch.connection.execute(
      fmt::format("INSERT INTO event SELECT n, 'event ' || h || ' ' || h % 9973 * h FROM ({}) x",
                  numbersSql(rows + 100)));
  settle();
  const auto timeFirst = [&] {
    std::vector<double> micros(21);
    for (double& each : micros) each = scratch.time(first).seconds * 1e6;
    return median(micros);
  };
  const double before = timeFirst();
  const std::uintmax_t full = bytesOnDisk(scratch.directory.path());

  double after = 0;
  double waited = 0;
  runAlone(state, [&] {
    const Stopwatch stopwatch;
    scratch.connection.execute("DELETE FROM event WHERE id < ?", rows);
    after = timeFirst();
    // An empty database has a few megabytes of files too.
    const std::uintmax_t wanted = full / 10 + 2'000'000;
    while (bytesOnDisk(scratch.directory.path()) > wanted && stopwatch.seconds() < patience)
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    waited = stopwatch.seconds();
  });
  requireSameAnswer("bennu", scratch.time(first).answer, "the table", {{std::to_string(rows)}});
  scores.add({"LIMIT 1 straight after a large deletion",
              "us",
              after,
              "before it",
              before,
              {Goal::AtMost, 3}});
  scores.add({"a large deletion, until nine tenths of the space are back",
              "s",
              waited,
              "the limit",
              5,
              {Goal::Below, 1}});
}

void measurePairs(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                  std::int64_t rows) {
  Scratch scratch(data);
  scratch.connection.execute("CREATE TABLE cell (id BIGINT PRIMARY KEY, a INTEGER, b INTEGER)");
  scratch.connection.execute(fmt::format(
      "INSERT INTO cell SELECT n, h % 1000, h / 1000 % 1000 FROM ({}) x", numbersSql(rows)));
  settle();
  std::vector<std::string> pairs;
  for (int i = 0; i < 5000; ++i) pairs.push_back(fmt::format("({}, {})", i % 1000, i * 37 % 997));
  // The comment makes each round parse and plan the query again.
  const auto turnOf = [&](std::string_view keyword) {
    return [&, keyword](int round) {
      return scratch.time(fmt::format("SELECT COUNT(*) FROM cell WHERE (a, b) IN ({}{}) -- {}",
                                      keyword, fmt::join(pairs, ", "), round));
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"list", turnOf("")}, {"values", turnOf("VALUES ")}});
  scores.add({"IN with 5,000 pairs",
              "ms",
              seconds[0] * 1e3,
              "the same as VALUES",
              seconds[1] * 1e3,
              {Goal::AtMost, 2}});
}

void measureLatest(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                   std::int64_t rows) {
  const std::string latest =
      "SELECT x FROM track p WHERE p.device = {} AND p.ts <= {} ORDER BY p.ts DESC LIMIT 1";
  const std::string correlated = fmt::format(fmt::runtime(latest), "e.device", "e.ts");
  Scratch scratch(data);
  bennu::Connection& connection = scratch.connection;
  connection.execute(
      "CREATE TABLE track (device INTEGER NOT NULL, ts BIGINT NOT NULL, x BIGINT, PRIMARY KEY "
      "(device, ts))");
  connection.execute("CREATE TABLE event (id BIGINT PRIMARY KEY, device INTEGER, ts BIGINT)");
  connection.execute(
      fmt::format("INSERT INTO track SELECT n % 100, n, h FROM ({}) x", numbersSql(rows)));
  connection.execute(fmt::format("INSERT INTO event SELECT n, h % 100, h % {} FROM ({}) x", rows,
                                 numbersSql(3000)));
  settle();

  bennu::PreparedStatement one =
      connection.prepareStatement(fmt::format(fmt::runtime(latest), "?", "?"));
  const auto loop = [&] {
    std::int64_t sum = 0;
    for (const auto& [device, time] :
         connection.query<int, std::int64_t>("SELECT device, ts FROM event")) {
      one.setInt(1, device);
      one.setLong(2, time);
      for (bennu::ResultSet found = one.executeQuery(); found.next();) sum += found.getLong(1);
    }
    return Answer{{std::to_string(sum)}};
  };
  const std::vector<std::pair<std::string, std::string>> forms{
      {"a subquery", fmt::format("SELECT SUM(({})) FROM event e", correlated)},
      {"LATERAL", fmt::format("SELECT SUM(x) FROM event e, LATERAL ({}) l", correlated)},
      {"ASOF", "SELECT SUM(x) FROM event ASOF JOIN track USING (device, ts)"}};
  std::vector<Contender> contenders{{"loop", [&](int /*round*/) { return timeTurn(loop); }}};
  for (const auto& form : forms)
    contenders.push_back({form.first, [&](int /*round*/) { return scratch.time(form.second); }});
  const std::vector<double> seconds = runContest(state, contenders);
  for (std::size_t i = 0; i < forms.size(); ++i) {
    scores.add({"3,000 latest positions by " + forms[i].first,
                "ms",
                seconds[i + 1] * 1e3,
                "a loop of queries",
                seconds[0] * 1e3,
                {Goal::AtMost, 1.5}});
  }
}

void measureTenants(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                    std::int64_t writes) {
  Scratch scratch(data);
  const auto tenant = [&](int number) {
    return bennu::DriverManager::getConnection(
        fmt::format("bennu:{};AutoCommit=true;Durability=process;TenantId=t{}",
                    scratch.directory.path().string(), number));
  };
  for (const auto& [table, tenants] : {std::pair("alone", 1), std::pair("crowded", 101)}) {
    scratch.connection.execute(
        fmt::format("CREATE TABLE {} (org VARCHAR NOT NULL, id BIGINT NOT NULL, code BIGINT, "
                    "PRIMARY KEY (org, id)) MULTI_TENANT = TRUE",
                    table));
    for (int number = 0; number < tenants; ++number) {
      bennu::Connection connection = tenant(number);
      connection.execute(fmt::format("CREATE VIEW my_{0} AS SELECT * FROM {0}", table));
      connection.execute(fmt::format("CREATE {1}INDEX {0}_by_code ON my_{0} (code)", table,
                                     number % 2 == 0 ? "" : "UNIQUE "));
    }
  }
  bennu::Connection writer = tenant(0);
  const auto turnOf = [&](std::string_view table) {
    return [&, table](int round) {
      bennu::PreparedStatement upsert =
          writer.prepareStatement(fmt::format("UPSERT INTO my_{} VALUES (?, ?)", table));
      return timeTurn([&] {
        for (std::int64_t id = round * writes; id < (round + 1) * writes; ++id) {
          upsert.setLong(1, id);
          upsert.setLong(2, id * 7);
          upsert.executeUpdate();
        }
        return Answer();
      });
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"crowded", turnOf("crowded")}, {"alone", turnOf("alone")}});
  const double scale = 1e6 / static_cast<double>(writes);
  scores.add({"a write beside 100 other tenants' indexes",
              "us",
              seconds[0] * scale,
              "alone",
              seconds[1] * scale,
              {Goal::AtMost, 2}});
}

}  // namespace

void addGrowthBenchmarks(Suite& suite, std::int64_t rows) {
  DataDirectory& data = suite.data();
  suite.add("cliffs/queue/short", 1, measureQueue, std::ref(data), rows / 50, 10);
  suite.add("cliffs/queue/long", 1, measureQueue, std::ref(data), rows / 50, rows / 50);
  suite.add("cliffs/deletion", 1, measureDeletion, std::ref(data), rows / 10);
  suite.add("cliffs/pairs", 3, measurePairs, std::ref(data), rows / 10);
  suite.add("cliffs/latest", 5, measureLatest, std::ref(data), rows / 10);
  suite.add("cliffs/tenants", 5, measureTenants, std::ref(data), rows / 1000);
}

}  // namespace bench::cliffs
