// The pipelines/ benchmarks compare the draining of a topic with COPY of the same rows. The broker
// runs in this process.
#include "pipelines/benchmarks.h"

#include <bennu/bennu.h>
#include <bennu/kafka.h>
#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "support/kafka_cluster.h"

namespace bench::pipelines {
namespace {

// The mock broker keeps only 5 MB of each partition.
constexpr std::int64_t messagesInPartition = 30'000;

std::string messageOf(std::int64_t id, std::string_view format) {
  const std::int64_t hash = id * 2'654'435'761 % 1'000'003;
  const std::string time =
      fmt::format("2024-03-{:02} {:02}:{:02}:00", 1 + hash % 28, hash % 24, hash % 60);
  if (format == "CSV")
    return fmt::format("{},{},device-{},{},{}.{:02}", id, time, hash % 5000, hash % 100, hash % 300,
                       hash % 97);
  return fmt::format(R"({{"id":{},"at":"{}","device":"device-{}","kind":{},"reading":{}.{:02}}})",
                     id, time, hash % 5000, hash % 100, hash % 300, hash % 97);
}

void measureDrain(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                  std::int64_t count, const std::string& format) {
  bennu::enableKafka();
  const ScratchDirectory scratch = data.scratch();
  const std::filesystem::path file =
      scratch.path() / (format == "CSV" ? "events.csv" : "events.jsonl");
  const int partitions = static_cast<int>(count / messagesInPartition) + 1;
  const bennu::test::KafkaCluster kafka(partitions);
  {
    std::ofstream out(file);
    for (std::int64_t id = 0; id < count; ++id) {
      const std::string message = messageOf(id, format);
      out << message << '\n';
      kafka.send(message, static_cast<int>(id % partitions));
    }
  }
  kafka.flush();

  const auto contender = [&](const std::string& name,
                             const std::function<void(bennu::Connection&)>& load) {
    return Contender{
        name, [&, load](int /*round*/) {
          const ScratchDirectory directory = data.scratch();
          bennu::Connection conn = connect(directory.path() / "bennu");
          conn.execute(
              "CREATE TABLE event (id BIGINT PRIMARY KEY, at DATE, device VARCHAR, kind INTEGER, "
              "reading DOUBLE)");
          const Stopwatch stopwatch;
          load(conn);
          return Turn{stopwatch.seconds(),
                      answerOf(conn.createStatement().executeQuery(
                          "SELECT COUNT(*), SUM(kind), MAX(device) FROM event"))};
        }};
  };
  const auto drain = [&](bennu::Connection& conn) {
    conn.execute(fmt::format("CREATE PIPELINE p FROM KAFKA ({}, FORMAT {}) INTO event",
                             kafka.options(), format));
    const std::string isBusy = fmt::format(
        "SELECT 1 FROM SYSTEM.PIPELINES WHERE messages < {} AND state <> 'FAILED'", count);
    while (conn.createStatement().executeQuery(isBusy).next())
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  };
  const auto copy = [&](bennu::Connection& conn) {
    conn.execute("COPY event FROM " + pathLiteral(file));
  };
  const std::vector<double> seconds =
      runContest(state, {contender("pipeline", drain), contender("COPY", copy)});
  const auto rows = static_cast<double>(count);
  scores.add({"a pipeline of " + format,
              "rows/s",
              rows / seconds[0],
              "COPY",
              rows / seconds[1],
              {Goal::AtLeast, 0.5}});
}

}  // namespace

void addBenchmarks(Suite& suite, std::int64_t rows) {
  for (const std::string format : {"JSON", "CSV"})
    suite.add("pipelines/" + format, 3, measureDrain, std::ref(suite.data()), rows / 5, format);
}

}  // namespace bench::pipelines
