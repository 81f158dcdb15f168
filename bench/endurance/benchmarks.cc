// The endurance/ benchmarks measure the time to open a database after a kill, and check that
// memory, open files and disk use level off in a long run.
#include "endurance/benchmarks.h"

#include <fmt/format.h>

#include <array>
#include <atomic>
#include <future>
#include <random>

#include "harness/contest.h"
#include "harness/process_memory.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"

namespace bench::endurance {
namespace {

namespace fs = std::filesystem;
using Random = std::mt19937_64;

void createTables(bennu::Connection& connection) {
  connection.execute("CREATE TABLE item (id BIGINT PRIMARY KEY, owner INTEGER, cents INTEGER)");
  connection.execute("CREATE INDEX by_owner ON item (owner)");
  for (const char* table : {"job", "event"})
    connection.execute(fmt::format(
        "CREATE TABLE {} (id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, cents INTEGER)",
        table));
}

void writeBatch(bennu::Connection& connection, Random& random, std::int64_t keys) {
  connection.execute("BEGIN");
  bennu::PreparedStatement upsert =
      connection.prepareStatement("UPSERT INTO item (id, owner, cents) VALUES (?, ?, ?)");
  for (int row = 0; row < 500; ++row) {
    upsert.set(1, random() % keys);
    upsert.set(2, random() % 10'000);
    upsert.set(3, random() % 1'000);
    upsert.executeUpdate();
  }
  connection.commit();
}

// Measures recovery with small rows at random keys, which are the slowest to replay. Each time the
// log reaches a new maximum length, this copies the open database, which is what a kill would
// leave.
void measureRecovery(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                     std::int64_t rows) {
  const ScratchDirectory scratch = data.scratch();
  const fs::path live = scratch.path() / "live";
  const fs::path killed = scratch.path() / "killed";
  std::uintmax_t longestLog = 0;
  {
    bennu::Connection connection = connect(live);
    createTables(connection);
    Random random(rows);
    for (std::int64_t batch = 0; batch < rows / 2'000; ++batch) {
      writeBatch(connection, random, rows);
      if (bytesOnDisk(live, ".log") <= longestLog + longestLog / 8) continue;
      settle();
      if (bytesOnDisk(live, ".log") <= longestLog) continue;
      fs::remove_all(killed);
      longestLog = bytesOnDisk(copyDatabase(live, killed), ".log");
    }
  }
  double seconds = 0;
  runAlone(state, [&] {
    const Stopwatch stopwatch;
    const bennu::Connection connection = connect(killed);
    seconds = stopwatch.seconds();
  });
  scores.add({fmt::format("opening after a kill, with {} MB of log", longestLog / 1'000'000),
              "s",
              seconds,
              "the limit",
              5,
              {Goal::Below, 1}});
}

void read(bennu::Connection& connection, Random& random, std::int64_t keys) {
  const std::string sql =
      random() % 50 == 0
          ? "SELECT owner, SUM(cents) FROM item GROUP BY owner ORDER BY 2 DESC LIMIT 5"
          : fmt::format("SELECT cents FROM item WHERE id = {} OR owner = {}", random() % keys,
                        random() % 10'000);
  std::ignore = answerOf(connection.createStatement().executeQuery(sql));
}

void changeSchema(bennu::Connection& connection, Random& /*random*/, std::int64_t /*keys*/) {
  connection.execute(
      "CREATE TABLE part (id BIGINT PRIMARY KEY, cents INTEGER) PARTITION BY RANGE (id) (PARTITION "
      "VALUES)");
  for (const char* sql :
       {"INSERT INTO part SELECT id, cents FROM item WHERE owner < 500",
        "CREATE INDEX by_cents ON part (cents)", "ALTER TABLE part ARCHIVE RANGE PARTITION VALUES",
        "ALTER TABLE part RESTORE RANGE PARTITION VALUES", "DROP TABLE part",
        "DELETE FROM item WHERE cents = 7", "UPDATE STATISTICS item"})
    connection.execute(sql);
}

// The jobs done and their total time, since the figures were last taken.
struct QueueTimes {
  std::atomic<std::int64_t> jobs = 0;
  std::atomic<double> seconds = 0;
};

void workOnQueue(bennu::Connection& connection, QueueTimes& times) {
  constexpr int jobs = 1000;
  const Stopwatch stopwatch;
  for (int job = 0; job < jobs; ++job) {
    connection.execute("INSERT INTO job (cents) VALUES (1)");
    std::ignore = answerOf(connection.createStatement().executeQuery(
        "DELETE FROM job ORDER BY id LIMIT 1 RETURNING id"));
  }
  times.seconds += stopwatch.seconds();
  times.jobs += jobs;
}

// Each call adds rows under new keys, so the disk stays flat only if deleted rows give their space
// back.
void fillAndDelete(bennu::Connection& connection, Random& /*random*/, std::int64_t /*keys*/) {
  connection.execute("INSERT INTO event (cents) SELECT cents FROM item WHERE owner < 2000");
  connection.execute("DELETE FROM event WHERE cents >= 0");
}

struct Usage {
  double jobMicros = 0;
  double peakMegabytes = 0;
  double peakFiles = 0;
  // The mean is used because compactions and the log make disk use vary threefold, so the peak is a
  // matter of chance.
  double meanDiskMegabytes = 0;
};

Usage watch(const fs::path& directory, std::chrono::seconds length, QueueTimes& queue) {
  Usage usage;
  int samples = 0;
  for (const Stopwatch stopwatch; stopwatch.seconds() < static_cast<double>(length.count());) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    const auto files = std::distance(fs::directory_iterator("/proc/self/fd"), {});
    usage.peakMegabytes = std::max(usage.peakMegabytes, static_cast<double>(residentBytes()) / 1e6);
    usage.peakFiles = std::max(usage.peakFiles, static_cast<double>(files));
    usage.meanDiskMegabytes += static_cast<double>(bytesOnDisk(directory)) / 1e6;
    ++samples;
  }
  usage.meanDiskMegabytes /= samples;
  usage.jobMicros = queue.seconds.exchange(0) * 1e6 / static_cast<double>(queue.jobs.exchange(0));
  return usage;
}

// The number of rows is bounded, so no resource has a reason to grow.
void measureMixedRun(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                     std::int64_t keys, std::chrono::seconds length) {
  const ScratchDirectory scratch = data.scratch();
  const bennu::Database database = bennu::Database::open("bennu:" + scratch.path().string() +
                                                         ";AutoCommit=true;Durability=process");
  bennu::Connection first = database.connect();
  createTables(first);

  std::atomic<bool> isOver = false;
  std::vector<std::future<void>> threads;
  QueueTimes queue;
  using Work = std::function<void(bennu::Connection&, Random&, std::int64_t)>;
  const Work queueWork = [&](bennu::Connection& connection, Random&, std::int64_t) {
    workOnQueue(connection, queue);
  };
  for (const Work& work :
       std::vector<Work>{writeBatch, read, read, changeSchema, queueWork, fillAndDelete}) {
    threads.push_back(std::async(std::launch::async, [&, work, seed = threads.size()] {
      for (Random random(seed); !isOver;) {
        bennu::Connection connection = database.connect();
        work(connection, random, keys);
      }
    }));
  }
  std::array<Usage, 4> quarters{};
  runAlone(state, [&] {
    for (Usage& quarter : quarters) quarter = watch(scratch.path(), length / 4, queue);
  });
  isOver = true;
  for (std::future<void>& thread : threads) thread.get();

  const auto score = [&](const char* name, const char* unit, double Usage::* figure, double most) {
    scores.add({fmt::format("{} in the last quarter of a mixed run", name),
                unit,
                quarters[3].*figure,
                "second quarter",
                quarters[1].*figure,
                {Goal::AtMost, most}});
  };
  score("time for a job", "us", &Usage::jobMicros, 1.5);
  score("peak memory", "MB", &Usage::peakMegabytes, 1.2);
  score("peak open files", "files", &Usage::peakFiles, 1.2);
  score("mean disk use", "MB", &Usage::meanDiskMegabytes, 1.1);
}

}  // namespace

void addBenchmarks(Suite& suite, std::int64_t rows, std::chrono::seconds length) {
  suite.add("endurance/recovery", 1, measureRecovery, std::ref(suite.data()), rows);
  if (length.count() > 0)
    suite.add("endurance/mixed", 1, measureMixedRun, std::ref(suite.data()), rows / 10, length);
}

}  // namespace bench::endurance
