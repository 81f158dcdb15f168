// The writes/ benchmarks measure upsert rates. Each creates its own databases and removes them.
#include "harness/contest.h"
#include "harness/timing.h"
#include "web_metrics/benchmarks.h"

#include <algorithm>
#include <deque>
#include <future>

namespace bench::web_metrics {
namespace {

using std::filesystem::path;

// The same table in the three engines, each in a directory under `root`.
struct Stores {
  explicit Stores(const path& root)
      : bennu(root / "bennu"), sqlite(root / "sqlite"), raw(root / "raw") {}

  // Throws unless the engines agree. This reads every row, so it also warms the caches.
  void requireSameTotals() {
    const Answer totals = bennu.totals();
    requireSameAnswer("bennu", totals, "sqlite", sqlite.totals());
    requireSameAnswer("bennu", totals, "raw", raw.totals());
  }

  BennuTable bennu;
  SqliteTable sqlite;
  RawTable raw;
};

struct UpsertLoad {
  std::string name;
  std::int64_t rowsPerRound = 0;
  std::size_t rowsPerCommit = 0;
  double timesSqlite = 0;  // The target, as a multiple of SQLite's rate.
};

void measureUpserts(benchmark::State& state, Scoreboard& scores, Stores& stores,
                    const UpsertLoad& load, const std::function<std::vector<Row>(int)>& rowsOf) {
  const auto writer = [&](RowStore& store) {
    return [&](int round) {
      const std::vector<Row> rows = rowsOf(round);
      settle();  // No engine pays for the compactions of another.
      const Stopwatch stopwatch;
      store.upsert(rows, load.rowsPerCommit);
      return Turn{.seconds = stopwatch.seconds()};
    };
  };
  const std::vector<double> seconds = runContest(state, {{"bennu", writer(stores.bennu)},
                                                         {"sqlite", writer(stores.sqlite)},
                                                         {"raw", writer(stores.raw)}});
  stores.requireSameTotals();

  const auto rows = static_cast<double>(load.rowsPerRound);
  const Target target{Goal::AtLeast, load.timesSqlite};
  scores.add({load.name, "rows/s", rows / seconds[0], "SQLite", rows / seconds[1], target});
  scores.add({load.name, "rows/s", rows / seconds[0], "raw RocksDB", rows / seconds[2]});
}

// Fills empty tables in date order. Each round continues where the previous round stopped.
void measureDateOrder(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const UpsertLoad load{.name = "upserts in date order, 1,000 a commit",
                        .rowsPerRound = tables.rows() / 20,
                        .rowsPerCommit = rowsPerBatch,
                        .timesSqlite = 2.5};
  const ScratchDirectory scratch = tables.scratch();
  Stores stores(scratch.path());
  stores.bennu.create();
  measureUpserts(state, scores, stores, load, [&](int round) {
    return rowsInDateOrder(round * load.rowsPerRound, load.rowsPerRound);
  });
}

void measureRandomKeys(benchmark::State& state, Scoreboard& scores, Tables& tables,
                       const UpsertLoad& load) {
  const ScratchDirectory scratch = tables.scratch();
  copyDatabase(tables.bennuFiles(), scratch.path() / "bennu");
  copyDatabase(tables.sqliteFiles(), scratch.path() / "sqlite");
  copyDatabase(tables.rawFiles(), scratch.path() / "raw");
  Stores stores(scratch.path());
  stores.requireSameTotals();
  measureUpserts(state, scores, stores, load, [&](int round) {
    return rowsAtRandomKeys(tables.rows(), load.rowsPerRound, round);
  });
}

// Commits each row separately, with one thread for each of the first `threads` connections.
// Requires that the number of rows is a multiple of `threads`.
double timeCommits(std::deque<BennuTable>& connections, std::size_t threads,
                   std::span<const Row> rows) {
  const std::size_t share = rows.size() / threads;
  const Stopwatch stopwatch;
  std::vector<std::future<void>> workers;
  for (std::size_t thread = 0; thread < threads; ++thread) {
    workers.push_back(std::async(std::launch::async, [&, thread] {
      connections[thread].upsert(rows.subspan(thread * share, share), 1);
    }));
  }
  for (std::future<void>& worker : workers) worker.get();
  return stopwatch.seconds();
}

void requireStored(BennuTable& table, std::span<const Row> rows) {
  Digest stored;
  Digest written;
  for (const Row& row : rows) {
    table.lookUp(row.key, stored);
    written.add(row.key.date, row.values);
  }
  requireSameAnswer("bennu", stored.answer(), "what was written", written.answer());
}

void measureSyncedCommits(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  constexpr std::int64_t manyThreads = 16;
  const std::int64_t commits = manyThreads * std::min<std::int64_t>(150, tables.rows() / 1'000);

  const ScratchDirectory scratch = tables.scratch();
  const path directory = copyDatabase(tables.bennuFiles(), scratch.path() / "bennu");
  std::deque<BennuTable> connections;
  for (int thread = 0; thread < manyThreads; ++thread) {
    connections.emplace_back(directory, BennuTable::settings("disk"));
  }
  settle();

  std::uint64_t seed = 0;
  const auto committer = [&](std::size_t threads) {
    return [&, threads](int /*round*/) {
      const std::vector<Row> rows = randomOverwrites(tables.rows(), commits, ++seed);
      const double seconds = timeCommits(connections, threads, rows);
      requireStored(connections.front(), rows);
      return Turn{.seconds = seconds};
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"many_threads", committer(manyThreads)}, {"one_thread", committer(1)}});

  scores.add({.name = "one upsert a commit, Durability=disk, 16 threads",
              .unit = "rows/s",
              .bennu = static_cast<double>(commits) / seconds[0],
              .peerName = "1 thread",
              .peer = static_cast<double>(commits) / seconds[1],
              .target = {Goal::AtLeast, 4}});
}

}  // namespace

void addWriteBenchmarks(Suite& suite, Tables& tables) {
  const UpsertLoad batches{.name = "upserts at random keys, 1,000 a commit",
                           .rowsPerRound = std::min<std::int64_t>(60'000, tables.rows() / 10),
                           .rowsPerCommit = rowsPerBatch,
                           .timesSqlite = 4};
  const UpsertLoad singles{.name = "one upsert a commit, at random",
                           .rowsPerRound = std::min<std::int64_t>(15'000, tables.rows() / 20),
                           .rowsPerCommit = 1,
                           .timesSqlite = 2};
  suite.add("writes/date_order", 5, measureDateOrder, std::ref(tables));
  suite.add("writes/random", 5, measureRandomKeys, std::ref(tables), batches);
  suite.add("writes/single", 5, measureRandomKeys, std::ref(tables), singles);
  suite.add("writes/disk", 5, measureSyncedCommits, std::ref(tables));
}

}  // namespace bench::web_metrics
