// The rows/ benchmarks compare lookups, short ranges and full scans of rows with SQLite and raw
// RocksDB.
#include "harness/contest.h"
#include "harness/timing.h"
#include "web_metrics/benchmarks.h"
#include "web_metrics/queries.h"
#include "web_metrics/raw_scan.h"

#include <fmt/format.h>

#include <algorithm>

namespace bench::web_metrics {
namespace {

using Read = void (RowStore::*)(const Key&, Digest&);

// One kind of short read, and its targets as multiples of SQLite's rate.
struct ShortRead {
  std::string name;
  Read read = nullptr;
  std::int64_t keysInRound = 0;
  double freshTarget = 0;
  double quietTarget = 0;
};

Turn timeReads(RowStore& store, Read read, const std::vector<Key>& keys) {
  return timeTurn([&] {
    Digest digest;
    for (const Key& key : keys) (store.*read)(key, digest);
    return digest.answer();
  });
}

auto readerOf(RowStore& store, Read read, const std::vector<Key>& keys) {
  return [&store, read, &keys](int /*round*/) { return timeReads(store, read, keys); };
}

// Each round reads other keys, drawn from the whole table, so no engine gains from repeated keys.
// The first round starts with a database that has just been opened.
void measureQuiet(benchmark::State& state, Scoreboard& scores, Tables& tables,
                  const ShortRead& kind) {
  const std::int64_t count = std::min(kind.keysInRound, tables.rows() / 10);
  (void)tables.bennuFiles();
  std::vector<double> firstRound;
  const auto reader = [&](RowStore& store) {
    return [&](int round) {
      const std::vector<Key> keys = randomStoredKeys(tables.rows(), count, round);
      settle();
      Turn turn = timeReads(store, kind.read, keys);
      if (round == 0) firstRound.push_back(turn.seconds);
      return turn;
    };
  };
  const std::vector<double> seconds = runContest(state, {{"bennu", reader(tables.bennu())},
                                                         {"raw", reader(tables.raw())},
                                                         {"sqlite", reader(tables.sqlite())}});
  const auto rateOf = [&](double time) { return static_cast<double>(count) / time; };
  scores.add({kind.name + ", quiet",
              "per s",
              rateOf(seconds[0]),
              "SQLite",
              rateOf(seconds[2]),
              {Goal::AtLeast, kind.quietTarget}});
  scores.add(
      {kind.name + ", quiet", "per s", rateOf(seconds[0]), "raw RocksDB", rateOf(seconds[1])});
  scores.add({kind.name + ", just after opening", "per s", rateOf(firstRound[0]), "SQLite",
              rateOf(firstRound[2])});
}

// In each round the table grows by ordinary commits, and is read straight afterwards.
void measureFresh(benchmark::State& state, Scoreboard& scores, Tables& tables,
                  const ShortRead& kind) {
  const std::int64_t added = tables.rows() / 20;
  const std::int64_t count = std::min(kind.keysInRound, added);
  const ScratchDirectory scratch = tables.scratch();
  BennuTable bennu(scratch.path() / "bennu");
  SqliteTable sqlite(scratch.path() / "sqlite");
  bennu.create();
  const auto reader = [&](RowStore& store) {
    return [&](int round) {
      const std::vector<Key> keys = randomStoredKeys((round + 1) * added, count, round);
      const std::vector<Row> rows = rowsInDateOrder(round * added, added);
      settle();
      store.upsert(rows, rowsPerBatch);
      return timeReads(store, kind.read, keys);
    };
  };
  const std::vector<double> seconds =
      runContest(state, {{"bennu", reader(bennu)}, {"sqlite", reader(sqlite)}});
  const auto reads = static_cast<double>(count);
  scores.add({kind.name + ", fresh",
              "per s",
              reads / seconds[0],
              "SQLite",
              reads / seconds[1],
              {Goal::AtLeast, kind.freshTarget}});
}

// The Metrics property applies to a whole database, so the run without metrics uses a copy.
void measureMetrics(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const ScratchDirectory scratch = tables.scratch();
  const std::filesystem::path loaded = tables.bennuFiles();
  bennu::Properties withoutMetrics = BennuTable::settings();
  withoutMetrics["Metrics"] = "false";
  BennuTable counted(copyDatabase(loaded, scratch.path() / "counted"));
  BennuTable uncounted(copyDatabase(loaded, scratch.path() / "uncounted"), withoutMetrics);
  settle();

  const std::vector<Key> keys =
      randomStoredKeys(tables.rows(), std::min<std::int64_t>(20'000, tables.rows() / 10), 0);
  const std::vector<double> seconds =
      runContest(state, {{"counted", readerOf(counted, &RowStore::lookUp, keys)},
                         {"uncounted", readerOf(uncounted, &RowStore::lookUp, keys)}});
  const double scale = 1e6 / static_cast<double>(keys.size());
  scores.add({"lookup by full key",
              "us",
              seconds[0] * scale,
              "Metrics=false",
              seconds[1] * scale,
              {Goal::Below, 1.03}});
}

void measureScan(benchmark::State& state, Scoreboard& scores, Tables& tables, const Query& query) {
  BennuTable& bennu = tables.bennu();
  RawTable& raw = tables.raw();
  const std::string sql = query.sql(Dialect::BennuRowsOnly);
  const auto bennuTurn = [&](int /*round*/) { return timeTurn([&] { return bennu.query(sql); }); };
  const auto rawTurn = [&](int /*round*/) {
    return timeTurn([&] { return scanRaw(raw, tables.rows(), query); });
  };
  const std::vector<double> seconds = runContest(state, {{"bennu", bennuTurn}, {"raw", rawTurn}});

  const std::string name = fmt::format("{} from rows", query.name);
  scores.add({name, "ms", seconds[0] * 1e3, "raw RocksDB", seconds[1] * 1e3, {Goal::AtMost, 1.5}});
}

}  // namespace

void addRowBenchmarks(Suite& suite, Tables& tables) {
  const ShortRead lookups{"lookups by key", &RowStore::lookUp, 200'000, 1.2, 1.5};
  const ShortRead ranges{"ranges of 100 rows", &RowStore::readRange, 30'000, 1, 1.5};
  suite.add("rows/lookup/quiet", 7, measureQuiet, std::ref(tables), lookups);
  suite.add("rows/lookup/fresh", 5, measureFresh, std::ref(tables), lookups);
  suite.add("rows/range/quiet", 7, measureQuiet, std::ref(tables), ranges);
  suite.add("rows/range/fresh", 5, measureFresh, std::ref(tables), ranges);
  suite.add("rows/metrics", 101, measureMetrics, std::ref(tables));
  for (const Query& query : fiveQueries) {
    suite.add(fmt::format("rows/{}", query.name), 5, measureScan, std::ref(tables), query);
  }
}

}  // namespace bench::web_metrics
