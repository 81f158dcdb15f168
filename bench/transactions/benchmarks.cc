// The transactions/ benchmarks measure short transactions, savepoints, large transactions and the
// cost of many tables.
#include "transactions/benchmarks.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "transactions/transfers.h"

namespace bench::transactions {
namespace {

// Returns the microseconds that each of `count` calls of step(i) takes.
template <typename Step>
double microsecondsEach(std::int64_t count, const Step& step) {
  const Stopwatch stopwatch;
  for (std::int64_t i = 0; i < count; ++i) step(i);
  return stopwatch.seconds() * 1e6 / static_cast<double>(count);
}

// The transaction grows by one upsert before each timed read, so that the read cannot reuse what an
// earlier one has prepared.
void measureLargeTransaction(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                             std::int64_t rows) {
  const ScratchDirectory scratch = data.scratch();
  bennu::Connection conn = connect(scratch.path());
  conn.execute("CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT)");
  conn.execute("CREATE INDEX by_v ON t (v)");
  conn.setAutoCommit(false);
  bennu::PreparedStatement put = conn.prepareStatement("UPSERT INTO t VALUES (?, ?)");
  bennu::PreparedStatement find = conn.prepareStatement("SELECT k FROM t WHERE v = ?");
  std::int64_t written = 0;
  const auto upsert = [&](std::int64_t /*i*/) {
    put.setLong(1, written * 7919 % 1'000'000'007);
    put.setLong(2, written++);
    put.executeUpdate();
  };
  const auto upsertAndRead = [&](std::int64_t i) {
    upsert(i);
    find.setLong(1, i * 7919 % written);
    if (!find.executeQuery().next()) throw std::runtime_error("A transaction missed its own row.");
  };

  const std::int64_t steps = std::max<std::int64_t>(rows / 100, 10);
  runAlone(state, [&] {
    const double earlyRead = microsecondsEach(steps, upsertAndRead);
    const double upsertCost = microsecondsEach(rows, upsert);
    // The first read derives the index entries of all those rows, and the second sorts what the
    // first has noted about them.
    const double catchUpCost = microsecondsEach(2, upsertAndRead) * 2;
    const double lateRead = microsecondsEach(steps, upsertAndRead);
    const double savepointCost = microsecondsEach(
        steps, [&](std::int64_t /*i*/) { conn.releaseSavepoint(conn.setSavepoint()); });
    scores.add({"a savepoint in a large transaction",
                "us",
                savepointCost,
                "an upsert",
                upsertCost,
                {Goal::AtMost, 1}});
    scores.add({"the first index reads in a large transaction", "ms", catchUpCost / 1e3,
                "its upserts", upsertCost * static_cast<double>(rows) / 1e3});
    scores.add({"a write and an index read in a large transaction",
                "us",
                lateRead,
                "a small one",
                earlyRead,
                {Goal::AtMost, 2}});
  });
}

void measureManyTables(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                       std::int64_t tables) {
  constexpr std::int64_t sample = 20;
  const ScratchDirectory scratch = data.scratch();
  const auto timeOpening = [&] {
    const Stopwatch stopwatch;
    const bennu::Connection conn = connect(scratch.path());
    return stopwatch.seconds() * 1e3;
  };
  std::vector<double> costs;
  const auto createUpTo = [&](std::int64_t count) {
    bennu::Connection conn = connect(scratch.path());
    while (std::ssize(costs) < count) {
      const std::string name = fmt::format("t{}", costs.size());
      const Stopwatch stopwatch;
      conn.execute(fmt::format("CREATE TABLE {} (k BIGINT PRIMARY KEY, v VARCHAR)", name));
      costs.push_back(stopwatch.seconds() * 1e3);
      conn.execute(fmt::format("UPSERT INTO {} VALUES (1, 'one')", name));
    }
  };
  runAlone(state, [&] {
    createUpTo(sample);
    const double fewOpening = timeOpening();
    createUpTo(tables);
    scores.add({fmt::format("CREATE TABLE number {}", tables),
                "ms",
                median({costs.end() - sample, costs.end()}),
                "the first",
                median({costs.begin(), costs.begin() + sample}),
                {Goal::AtMost, 3}});
    scores.add({fmt::format("opening with {} tables", tables), "ms", timeOpening(),
                fmt::format("{} tables", sample), fewOpening});
  });
}

}  // namespace

void addBenchmarks(Suite& suite, std::int64_t rows) {
  for (const int threads : {1, 8, 64}) {
    suite.add(fmt::format("transactions/tpcb/{}", threads), 5, measureTransfers,
              std::ref(suite.data()), rows / 10, rows / 500, threads);
  }
  suite.add("transactions/large", 1, measureLargeTransaction, std::ref(suite.data()), rows / 10);
  suite.add("transactions/tables", 1, measureManyTables, std::ref(suite.data()),
            std::clamp<std::int64_t>(rows / 300, 50, 3000));
}

}  // namespace bench::transactions
