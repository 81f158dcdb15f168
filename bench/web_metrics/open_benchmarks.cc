// The open/ benchmarks measure whether many guideposts slow down opening a database and running its
// first query.
#include "harness/contest.h"
#include "harness/timing.h"
#include "web_metrics/benchmarks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bench::web_metrics {
namespace {

using std::filesystem::path;

std::int64_t countGuideposts(BennuTable& table) {
  const Answer count =
      table.query("SELECT COUNT(*) FROM SYSTEM.STATS WHERE PHYSICAL_NAME = 'WEB_STAT'");
  return std::stoll(count.at(0).at(0));
}

// The stored size of a row is internal to the engine, so this guesses a guidepost width and then
// corrects it.
void placeGuideposts(BennuTable& table, std::int64_t tableRows, std::int64_t wanted,
                     std::int64_t slack) {
  constexpr std::int64_t guessedRowBytes = 55;
  constexpr int attempts = 4;
  std::int64_t width = tableRows * guessedRowBytes / wanted;
  std::int64_t count = 0;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    table.execute(fmt::format("ALTER TABLE web_stat SET GUIDE_POSTS_WIDTH = {}", width));
    table.execute("UPDATE STATISTICS web_stat");
    count = countGuideposts(table);
    if (std::abs(count - wanted) <= slack) return;
    width = std::max<std::int64_t>(1, width * count / wanted);
  }
  throw std::runtime_error(fmt::format("Wanted about {} guideposts, but got {}.", wanted, count));
}

// Returns a copy of the loaded table that has `wanted` guideposts, give or take `slack`.
path withGuideposts(Tables& tables, std::int64_t wanted, std::int64_t slack) {
  const path loaded = tables.bennuFiles();
  return tables.stored(fmt::format("bennu-{}-guideposts", wanted), [&](const path& directory) {
    BennuTable table(copyDatabase(loaded, directory));
    placeGuideposts(table, tables.rows(), wanted, slack);
    settle();
  });
}

std::int64_t countGuideposts(const path& directory) {
  BennuTable table(directory);
  return countGuideposts(table);
}

// Times opening the database and running one query. Closing is not timed.
Turn openAndQuery(const path& directory, const Key& from) {
  const Stopwatch stopwatch;
  BennuTable table(directory);
  Digest digest;
  table.readRange(from, digest);
  return {.seconds = stopwatch.seconds(), .answer = digest.answer()};
}

void measureOpen(benchmark::State& state, Scoreboard& scores, Tables& tables) {
  const std::int64_t wanted = std::min<std::int64_t>(65'000, tables.rows() / 25);
  const path many = withGuideposts(tables, wanted, wanted / 20);
  const path few = withGuideposts(tables, 10, 10);
  const std::int64_t manyCount = countGuideposts(many);
  const std::int64_t fewCount = countGuideposts(few);

  const Key from = rowAt(tables.rows() / 2).key;
  const std::vector<double> seconds =
      runContest(state, {{"many", [&](int /*round*/) { return openAndQuery(many, from); }},
                         {"few", [&](int /*round*/) { return openAndQuery(few, from); }}});

  scores.add({.name = fmt::format("open and first range query, {} guideposts", manyCount),
              .unit = "ms",
              .bennu = seconds[0] * 1e3,
              .peerName = fmt::format("{} guideposts", fewCount),
              .peer = seconds[1] * 1e3,
              .target = {Goal::AtMost, 3}});
}

}  // namespace

void addOpenBenchmarks(Suite& suite, Tables& tables) {
  suite.add("open/guideposts", 15, measureOpen, std::ref(tables));
}

}  // namespace bench::web_metrics
