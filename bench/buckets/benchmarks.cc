#include "buckets/benchmarks.h"

#include <bennu/bennu.h>
#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <fstream>
#include <future>
#include <random>
#include <sstream>

#include "harness/child_process.h"
#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "support/store_proxy.h"

namespace bench::buckets {
namespace {

namespace fs = std::filesystem;
using bennu::Connection;
using bennu::DriverManager;
using bennu::test::StoreProxy;

constexpr std::chrono::milliseconds latency(20);

// A new prefix in the bucket, and the proxy in front of it.
class Place {
 public:
  explicit Place(DataDirectory& data) : folders_(data.scratch()) { proxy.use(); }

  [[nodiscard]] std::string urlOn(std::string_view machine,
                                  std::string_view properties = "") const {
    return fmt::format("bennu:{};AutoCommit=true;LocalFolder={};{}", prefix,
                       folderOf(machine).string(), properties);
  }
  [[nodiscard]] fs::path folderOf(std::string_view name) const { return folders_.path() / name; }

  StoreProxy proxy;
  std::string prefix = bennu::test::newBucketUrl();

 private:
  ScratchDirectory folders_;
};

Answer query(Connection& connection, std::string_view sql) {
  return answerOf(connection.createStatement().executeQuery(sql));
}

// Returns the rate of single-row commits.
double commitRate(const bennu::Database& database, int threadCount) {
  constexpr double seconds = 4;
  std::atomic<std::int64_t> commits = 0;
  const Stopwatch stopwatch;
  std::vector<std::future<void>> threads(threadCount);
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      Connection connection = database.connect();
      bennu::PreparedStatement upsert =
          connection.prepareStatement("UPSERT INTO t VALUES (?, 'a short value')");
      while (stopwatch.seconds() < seconds) {
        upsert.setLong(1, ++commits);
        upsert.executeUpdate();
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
  return static_cast<double>(commits) / stopwatch.seconds();
}

void measureCommits(DataDirectory& data, Scoreboard& scores) {
  Place place(data);
  const bennu::Database database = bennu::Database::open(place.urlOn("writer"));
  database.connect().execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARCHAR)");
  place.proxy.setDelay(latency);
  const double one = commitRate(database, 1);
  place.proxy.takeRequests();
  const Stopwatch busy;
  const double many = commitRate(database, 64);
  const double requestRate =
      static_cast<double>(place.proxy.takeRequests().size()) / busy.seconds();
  scores.add({"bucket: one commit",
              "ms",
              1000 / one,
              "the added latency",
              static_cast<double>(latency.count()),
              {Goal::AtMost, 1.25}});
  scores.add(
      {"bucket: commits of 64 threads", "1/s", many, "one thread", one, {Goal::AtLeast, 30}});
  scores.add({"bucket: requests for those", "1/s", requestRate, "commits", many});

  settle();
  std::this_thread::sleep_for(std::chrono::seconds(5));
  place.proxy.takeRequests();
  std::this_thread::sleep_for(std::chrono::seconds(5));
  scores.add({"bucket: requests of an idle writer in 5 s",
              "",
              static_cast<double>(place.proxy.takeRequests().size()),
              "a busy one",
              requestRate * 5,
              {Goal::AtMost, 0}});

  Connection reader = DriverManager::getConnection(place.urlOn("reader", "ReadOnly=true"));
  Connection writer = database.connect();
  std::vector<double> lags;
  for (int round = 0; round < 20; ++round) {
    writer.execute(fmt::format("UPSERT INTO t VALUES (-1, '{}')", round));
    const Stopwatch lag;
    while (query(reader, fmt::format("SELECT k FROM t WHERE k = -1 AND v = '{}'", round)).empty())
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    lags.push_back(lag.seconds());
  }
  scores.add({"bucket: a reader's longest lag in 20 commits",
              "s",
              std::ranges::max(lags),
              "one second",
              1,
              {Goal::AtMost, 1}});
}

// Loads a table whose values do not compress, so that its size in the bucket is known.
void loadNoise(Connection& connection, std::int64_t rows) {
  constexpr std::int64_t rowsInCommit = 200'000;
  connection.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v VARBINARY) COMPRESSION = 'NONE'");
  std::mt19937_64 random(rows);
  std::array<std::uint64_t, 64> value{};
  for (std::int64_t first = 0; first < rows; first += rowsInCommit) {
    bennu::Appender appender(connection, "t");
    for (std::int64_t key = first; key < std::min(first + rowsInCommit, rows); ++key) {
      std::ranges::generate(value, std::ref(random));
      appender.appendRow(key, std::as_bytes(std::span(value)));
    }
    appender.flush();
  }
}

// Returns the bytes per second at which curl fetches these objects, 16 at a time.
double rawRate(const Place& place, const std::vector<bennu::test::StoreRequest>& uploads) {
  constexpr std::size_t maxObjects = 256;
  const fs::path list = place.folderOf("objects");
  std::ofstream out(list);
  std::size_t count = 0;
  for (const bennu::test::StoreRequest& upload : uploads) {
    if (upload.method == "PUT" && upload.has("/blobs/") && !upload.target.ends_with("-0") &&
        count++ < maxObjects)
      out << fmt::format("url = http://127.0.0.1:{}{}\noutput = /dev/null\n", place.proxy.port(),
                         upload.target);
  }
  out.close();
  const Stopwatch stopwatch;
  ChildProcess curl(
      {"sh", "-c",
       R"(curl --no-progress-meter --fail --noproxy '*' --parallel --parallel-max 16 --config "$0" \
    --aws-sigv4 "aws:amz:$AWS_REGION:s3" --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" --write-out '%{size_download}\n')",
       list});
  double bytes = 0;
  for (std::size_t i = 0; i < std::min(count, maxObjects); ++i) bytes += std::stod(curl.readLine());
  return bytes / stopwatch.seconds();
}

void measureColdReads(DataDirectory& data, Scoreboard& scores, std::int64_t rows) {
  Place place(data);
  Connection connection = DriverManager::getConnection(place.urlOn("loader", "LocalCacheSize=1GB"));
  loadNoise(connection, rows);
  connection.execute("UPDATE STATISTICS t");
  settle();
  const double gigabytes =
      std::stod(
          query(connection, "SELECT \"VALUE\" FROM system.metrics WHERE name = 'bennu_disk_bytes'")
              .at(0)
              .at(0)) /
      1e9;
  connection.close();
  const std::vector<bennu::test::StoreRequest> uploads = place.proxy.takeRequests();
  place.proxy.setDelay(latency);

  for (const std::string_view role : {"reader", "writer"}) {
    place.proxy.takeRequests();
    const Stopwatch stopwatch;
    connection = DriverManager::getConnection(
        place.urlOn(role, fmt::format("LocalCacheSize=1GB;ReadOnly={}", role == "reader")));
    if (query(connection, fmt::format("SELECT k FROM t WHERE k = {}", rows / 3)).empty())
      throw std::runtime_error("A row is missing.");
    scores.add({fmt::format("bucket: first lookup of a {} in {:.1f} GB", role, gigabytes),
                "s",
                stopwatch.seconds(),
                "three seconds",
                3,
                {Goal::AtMost, 1}});
    scores.add({fmt::format("bucket: requests for that of a {}", role), "",
                static_cast<double>(place.proxy.takeRequests().size()), "the load's",
                static_cast<double>(uploads.size())});
    connection.close();
  }

  connection =
      DriverManager::getConnection(place.urlOn("scanner", "LocalCacheSize=1GB;ReadOnly=true"));
  const Stopwatch stopwatch;
  const double bytes =
      std::stod(query(connection, "SELECT SUM(OCTET_LENGTH(v)) FROM t").at(0).at(0));
  const double rate = bytes / stopwatch.seconds();
  connection.close();
  scores.add({"bucket: a scan from an empty cache",
              "MB/s",
              rate / 1e6,
              "curl",
              rawRate(place, uploads) / 1e6,
              {Goal::AtLeast, 0.5}});
}

std::string contentOf(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

// The same rows in a directory and in a bucket. Both are backups, so that their files are alike.
struct Twins {
  Twins(Place& place, Connection original, std::string_view properties)
      : local(copy(original, place.folderOf("local"),
                   "bennu:" + place.folderOf("local").string() + ';' + std::string(properties))),
        remote(copy(original, place.prefix, place.urlOn("writer", properties))) {
    original.close();
    settle();
    place.proxy.setDelay(latency);
  }

  static Connection copy(Connection& original, const std::string& target, const std::string& url) {
    original.execute(fmt::format("BACKUP TO {}", pathLiteral(target)));
    Connection connection = DriverManager::getConnection(url);
    for (const AnswerRow& table :
         query(connection, "SELECT DISTINCT table_name FROM system.catalog WHERE table_type = 'u'"))
      connection.execute("UPDATE STATISTICS " + table.at(0));
    return connection;
  }

  // Returns the median times of some work, in the bucket and in the directory. The first round
  // warms the caches.
  std::pair<double, double> time(const std::function<Answer(Connection&)>& work) {
    std::array<std::vector<double>, 2> seconds;
    for (int round = 0; round < 7; ++round) {
      const std::array turns{timeTurn([&] { return work(remote); }),
                             timeTurn([&] { return work(local); })};
      if (turns[0].answer.size() != turns[1].answer.size())
        throw std::runtime_error("The answers differ.");
      for (const int side : {0, 1}) seconds.at(side).push_back(turns.at(side).seconds);
    }
    return {median(seconds[0]), median(seconds[1])};
  }

  Connection local;
  Connection remote;
};

// With the small CacheSize, nearly every lookup reads its block from the local cache.
void measureWarmLookups(DataDirectory& data, Scoreboard& scores, std::int64_t rows) {
  constexpr int lookups = 100'000;
  for (const std::string_view properties : {"", "CacheSize=16MB"}) {
    Place place(data);
    Connection original = connect(place.folderOf("original"));
    loadNoise(original, rows);
    const auto [remote, local] =
        Twins(place, std::move(original), properties).time([&](Connection& connection) {
          bennu::PreparedStatement lookup =
              connection.prepareStatement("SELECT v FROM t WHERE k = ?");
          std::mt19937_64 random(rows);
          for (int i = 0; i < lookups; ++i) {
            lookup.setLong(1, static_cast<std::int64_t>(random() % rows));
            if (!lookup.executeQuery().next()) throw std::runtime_error("A row is missing.");
          }
          return Answer();
        });
    scores.add(
        {fmt::format("bucket: a warm lookup{}{}", properties.empty() ? "" : " with ", properties),
         "us",
         remote / lookups * 1e6,
         "a directory",
         local / lookups * 1e6,
         {Goal::AtMost, 1.2}});
  }
}

void measureWarmReports(DataDirectory& data, Scoreboard& scores, const fs::path& suite) {
  Place place(data);
  Connection original = DriverManager::getConnection(
      "bennu:" + place.folderOf("original").string() + ";AutoCommit=true");
  const std::string schema = contentOf(suite / "schema.sql");
  for (const bennu::ScriptStatement& statement : bennu::splitScript(schema))
    original.execute(statement.sql);
  for (const fs::path& file : fs::directory_iterator(suite / "data"))
    original.execute(fmt::format(
        "COPY {} FROM {}{}", file.stem().string(), pathLiteral(file),
        file.extension() == ".parquet" ? "" : " (FORMAT CSV, DELIMITER '|', HEADER FALSE)"));

  Twins twins(place, std::move(original), "");
  const std::vector<fs::path> files(fs::directory_iterator(suite / "queries"), {});
  double remoteMean = 1;
  double localMean = 1;
  for (const fs::path& file : files) {
    const std::string script = contentOf(file);
    const auto [remote, local] = twins.time([&](Connection& connection) {
      return query(connection, bennu::splitScript(script).at(0).sql);
    });
    remoteMean *= std::pow(remote * 1000, 1 / static_cast<double>(files.size()));
    localMean *= std::pow(local * 1000, 1 / static_cast<double>(files.size()));
  }
  scores.add({fmt::format("bucket: warm {}, geometric mean of {}",
                          fs::canonical(suite).filename().string(), files.size()),
              "ms",
              remoteMean,
              "a directory",
              localMean,
              {Goal::AtMost, 1.2}});
}

}  // namespace

void addBenchmarks(Suite& suite, const Options& options) {
  const auto add = [&](const std::string& name, const auto& measure, const auto&... arguments) {
    suite.add("bucket/" + name, 1, [=, &suite](benchmark::State& state, Scoreboard& scores) {
      runAlone(state, [&] { measure(suite.data(), scores, arguments...); });
    });
  };
  add("commits", &measureCommits);
  add("cold", &measureColdReads, options.rows);
  add("lookups", &measureWarmLookups, options.rows / 20);
  for (const fs::path& folder : options.suites)
    add("reports/" + fs::canonical(folder).filename().string(), &measureWarmReports, folder);
}

}  // namespace bench::buckets
