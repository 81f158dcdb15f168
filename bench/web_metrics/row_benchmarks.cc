// The rows/ benchmarks compare lookups, short ranges and full scans of rows with raw RocksDB.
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

struct Microseconds {
  double bennu = 0;
  double raw = 0;
  double sqlite = 0;
};

auto readerOf(RowStore& store, Read read, const std::vector<Key>& keys) {
  return [&store, read, &keys](int /*round*/) {
    return timeTurn([&] {
      Digest digest;
      for (const Key& key : keys) (store.*read)(key, digest);
      return digest.answer();
    });
  };
}

// Every round reads the same keys, so they are in each engine's cache whatever its eviction policy.
// Their blocks are still far too many for the processor's caches.
Microseconds timeReads(benchmark::State& state, Tables& tables, Read read, std::int64_t maxKeys) {
  const std::vector<Key> keys =
      randomStoredKeys(tables.rows(), std::min(maxKeys, tables.rows() / 10));
  const auto reader = [&](RowStore& store) { return readerOf(store, read, keys); };
  const std::vector<double> seconds = runContest(state, {{"bennu", reader(tables.bennu())},
                                                         {"raw", reader(tables.raw())},
                                                         {"sqlite", reader(tables.sqlite())}});
  const double scale = 1e6 / static_cast<double>(keys.size());
  return {.bennu = seconds[0] * scale, .raw = seconds[1] * scale, .sqlite = seconds[2] * scale};
}

void measureLookup(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const Microseconds each = timeReads(state, tables, &RowStore::lookUp, 50'000);
  const std::string name = "lookup by full key";
  scores.add({name, "us", each.bennu, "raw RocksDB", each.raw, {Goal::AtMost, 1.25}});
  scores.add({name, "us", each.bennu, "SQLite", each.sqlite, {Goal::Below, 1}});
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
      randomStoredKeys(tables.rows(), std::min<std::int64_t>(20'000, tables.rows() / 10));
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

void measureRange(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const Microseconds each = timeReads(state, tables, &RowStore::readRange, 10'000);
  const std::string name = "100 rows from a key";
  scores.add({name, "us", each.bennu, "raw RocksDB", each.raw, {Goal::AtMost, 1.5}});
  scores.add({name, "us", each.bennu, "SQLite", each.sqlite});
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
  suite.add("rows/lookup", 11, measureLookup, std::ref(tables));
  suite.add("rows/metrics", 101, measureMetrics, std::ref(tables));
  suite.add("rows/range", 11, measureRange, std::ref(tables));
  for (const Query& query : fiveQueries) {
    suite.add(fmt::format("rows/{}", query.name), 5, measureScan, std::ref(tables), query);
  }
}

}  // namespace bench::web_metrics
