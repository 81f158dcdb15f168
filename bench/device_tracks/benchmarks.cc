// The tracks/ benchmarks compare Bennu's indexes with SQLite's. They share one copy of the table,
// and each benchmark continues from the state that the previous one left.
#include "device_tracks/benchmarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <latch>

#include "device_tracks/paced_writer.h"
#include "harness/contest.h"
#include "harness/timing.h"

namespace bench::device_tracks {
namespace {

void measureUpserts(benchmark::State& state, Scoreboard& scores, Tracks& tracks, int indexes) {
  const std::int64_t count = std::min<std::int64_t>(30'000, tracks.fleet().rows() / 10);
  tracks.requireIndexes(indexes);
  std::vector<Contender> contenders;
  for (Engine& engine : tracks.engines()) {
    contenders.push_back({engine.name, [&](int /*round*/) {
                            const std::vector<Position> positions =
                                tracks.fleet().positions(engine.nextPosition, count);
                            engine.nextPosition += count;
                            settle();
                            const Stopwatch stopwatch;
                            engine.table->upsert(positions);
                            return Turn{.seconds = stopwatch.seconds()};
                          }});
  }
  const std::vector<double> seconds = runContest(state, contenders);
  tracks.requireSameTotals(indexes > 0);
  const auto rows = static_cast<double>(count);
  scores.add({fmt::format("upserts with {} index{}", indexes, indexes == 1 ? "" : "es"), "rows/s",
              rows / seconds[0], "SQLite", rows / seconds[1],
              indexes > 0 ? Target{Goal::AtLeast, 3} : Target()});
}

// Only Bennu builds its index while a writer runs, because SQLite blocks writers during a build.
void measureBuild(benchmark::State& state, Scoreboard& scores, Tracks& tracks) {
  std::vector<double> seconds;
  PacedWriter::Record writing;
  (void)tracks.engines();
  runAlone(state, [&] {
    tracks.addIndex([&](Engine& engine) {
      const std::unique_ptr<TrackTable> other =
          engine.open == openBennu ? engine.open(engine.directory) : nullptr;
      std::optional<PacedWriter> writer;
      if (other) writer.emplace(*other, tracks.fleet(), engine.nextPosition);
      const Stopwatch stopwatch;
      engine.table->addIndex(1);
      seconds.push_back(stopwatch.seconds());
      if (writer) writing = writer->stop();
    });
  });
  tracks.requireSameTotals(true);
  scores.add({"CREATE INDEX", "s", seconds[0], "SQLite", seconds[1], {Goal::AtMost, 1}});
  scores.add({"longest commit beside it",
              "ms",
              writing.longestCommit * 1e3,
              "limit",
              250,
              {Goal::AtMost, 1}});
}

struct Service {
  double queriesPerSecond = 0;
  double p50 = 0;  // The median latency, in microseconds.
  double p99 = 0;
  double writtenPerSecond = 0;
};

Service serve(Engine& engine, const Fleet& fleet, int threads, double duration) {
  std::vector<std::unique_ptr<TrackTable>> connections;
  for (int thread = 0; thread < threads; ++thread)
    connections.push_back(engine.open(engine.directory));
  settle();
  PacedWriter writer(*engine.table, fleet, engine.nextPosition);
  const Stopwatch whole;
  std::vector<std::future<std::vector<double>>> readers;
  std::latch started(threads);
  for (int thread = 0; thread < threads; ++thread) {
    readers.push_back(std::async(std::launch::async, [&, thread] {
      started.arrive_and_wait();
      std::vector<double> micros;
      for (std::uint64_t seed = static_cast<std::uint64_t>(thread) << 32;
           micros.empty() || whole.seconds() < duration; ++seed) {
        const Stopwatch one;
        if (connections[thread]->readDay(fleet.dayFor(seed)) == 0)
          throw std::runtime_error("A day has no positions.");
        micros.push_back(one.seconds() * 1e6);
      }
      return micros;
    }));
  }
  std::vector<double> micros;
  for (auto& reader : readers) std::ranges::copy(reader.get(), std::back_inserter(micros));
  const double seconds = whole.seconds();
  const double written = writer.stop().rowsPerSecond;
  std::ranges::sort(micros);
  return {static_cast<double>(micros.size()) / seconds, micros[micros.size() / 2],
          micros[micros.size() * 99 / 100], written};
}

void measureService(benchmark::State& state, Scoreboard& scores, Tracks& tracks) {
  const Fleet& fleet = tracks.fleet();
  const double duration = std::min(4.0, static_cast<double>(fleet.rows()) / 1e6);
  tracks.requireIndexes(1);
  tracks.requireSameTotals(true);
  const std::span<Engine> engines = tracks.engines();
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const auto answerOf = [&](Engine& engine) {
      return Answer{{std::to_string(engine.table->readDay(fleet.dayFor(seed)))}};
    };
    requireSameAnswer("bennu", answerOf(engines[0]), "sqlite", answerOf(engines[1]));
  }

  runAlone(state, [&] {
    const Service few = serve(engines[0], fleet, 2, duration);
    for (const int threads : {50, 100, 200}) {
      const Service bennu = serve(engines[0], fleet, threads, duration);
      const Service sqlite = serve(engines[1], fleet, threads, duration);
      const std::string name = fmt::format("a device's day, {} threads", threads);
      scores.add({name,
                  "queries/s",
                  bennu.queriesPerSecond,
                  "SQLite",
                  sqlite.queriesPerSecond,
                  {Goal::AtLeast, 1}});
      scores.add({name + ", p50", "us", bennu.p50, "SQLite", sqlite.p50});
      scores.add({name + ", p99", "us", bennu.p99, "SQLite", sqlite.p99});
      scores.add({name + ", the writer", "rows/s", bennu.writtenPerSecond, "SQLite",
                  sqlite.writtenPerSecond});
      if (threads < 200) continue;
      scores.add({name + ", p99", "us", bennu.p99, "the limit", 20'000, {Goal::Below, 1}});
      scores.add({name,
                  "queries/s",
                  bennu.queriesPerSecond,
                  "2 threads",
                  few.queriesPerSecond,
                  {Goal::AtLeast, 0.8}});
      // The target is just below 1, because the writer's last commit ends after the clock stops.
      scores.add({name + ", the writer",
                  "rows/s",
                  bennu.writtenPerSecond,
                  "its pace",
                  5000,
                  {Goal::AtLeast, 0.98}});
    }
  });
  tracks.requireSameTotals(true);
}

}  // namespace

void addBenchmarks(Suite& suite, Tracks& tracks) {
  suite.add("tracks/upserts/0", 3, measureUpserts, std::ref(tracks), 0);
  suite.add("tracks/build", 1, measureBuild, std::ref(tracks));
  suite.add("tracks/service", 1, measureService, std::ref(tracks));
  suite.add("tracks/upserts/1", 3, measureUpserts, std::ref(tracks), 1);
  suite.add("tracks/upserts/2", 3, measureUpserts, std::ref(tracks), 2);
}

}  // namespace bench::device_tracks
