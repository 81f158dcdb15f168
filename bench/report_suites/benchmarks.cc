#include "report_suites/benchmarks.h"

#include <bennu/bennu.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <map>
#include <memory>
#include <optional>
#include <regex>
#include <sstream>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "peers/duckdb.h"

namespace bench::report_suites {
namespace {

namespace fs = std::filesystem;

constexpr int rounds = 3;

std::string contentOf(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

std::vector<fs::path> filesIn(const fs::path& folder) {
  std::vector<fs::path> files{fs::directory_iterator(folder), fs::directory_iterator()};
  std::ranges::sort(files);
  return files;
}

// Gives each cell a form that both engines agree on, so that the rows also sort alike.
Turn comparable(Turn turn) {
  for (AnswerRow& row : turn.answer) {
    for (std::string& cell : row) {
      cell = withTimeInMillis(cell);
      double number = 0;
      const char* end = cell.data() + cell.size();
      if (!cell.empty() && std::from_chars(cell.data(), end, number).ptr == end)
        cell = fmt::format("{:.17g}", number + 0.0);
      if (cell == "NULL") cell.clear();
    }
    while (!row.empty() && row.back().empty()) row.pop_back();
  }
  return turn;
}

// The two databases of a suite, and the times so far.
class Engines {
 public:
  Engines(DataDirectory& data, Folder folder, std::string properties)
      : data_(data), folder_(std::move(folder)), properties_(std::move(properties)) {}

  // Loads the databases unless an earlier run has, and reports the times and the sizes.
  void load(Scoreboard& scores) {
    if (bennu_) return;
    double ours = 0;
    double theirs = 0;
    const fs::path bennuPath = data_.stored(folder_.name + "-bennu",
                                            [&](const fs::path& path) { ours = loadBennu(path); });
    const fs::path duckPath = data_.stored(
        folder_.name + "-duckdb", [&](const fs::path& path) { theirs = loadDuckDb(path); });
    if (ours > 0 && theirs > 0)
      scores.add({folder_.name + " load", "s", ours, "DuckDB", theirs, {Goal::AtMost, 1.5}});
    const auto megabytesOf = [](const fs::path& path) {
      return static_cast<double>(bytesOnDisk(path)) / 1e6;
    };
    scores.add({folder_.name + " size",
                "MB",
                megabytesOf(bennuPath),
                "DuckDB",
                megabytesOf(duckPath),
                {Goal::AtMost, 2}});

    bennu_ = connect(bennuPath);
    duckDb_.emplace(duckPath);
    duckDb_->run("SET default_null_order = 'nulls_first'; SET integer_division = true");
    settle();
  }

  // Each round plans the query afresh. With `isFresh`, Bennu's turn comes straight after
  // rewrite.sql.
  void compare(benchmark::State& state, Scoreboard& scores, const fs::path& file, bool isFresh) {
    load(scores);
    const std::string script = contentOf(file);
    const std::string sql(bennu::splitScript(script).at(0).sql);
    const auto runBennu = [&](int /*round*/) {
      if (isFresh) runScript(*bennu_, folder_.path / "rewrite.sql");
      const std::string unique = fmt::format("{}\n-- {}", sql, ++runs_);
      return comparable(
          timeTurn([&] { return answerOf(bennu_->createStatement().executeQuery(unique)); }));
    };
    const std::vector<double> seconds = runContest(
        state, {{"Bennu", runBennu},
                {"DuckDB", [&](int /*round*/) { return comparable(duckDb_->run(sql + '\n')); }}});
    // DuckDB's timer counts whole milliseconds.
    const Times times{seconds[0] * 1000, std::max(seconds[1] * 1000, 1.0)};
    times_[isFresh].push_back(times);
    scores.add({fmt::format("{} {}{}", folder_.name, file.stem().string(), isFresh ? " fresh" : ""),
                "ms",
                times.ours,
                "DuckDB",
                times.theirs,
                {Goal::AtMost, 2}});
  }

  void addMean(Scoreboard& scores, bool isFresh) {
    const std::vector<Times>& all = times_[isFresh];
    if (all.empty()) return;
    Times mean{1, 1};
    for (const Times& times : all) {
      const double weight = 1 / static_cast<double>(all.size());
      mean = {mean.ours * std::pow(times.ours, weight),
              mean.theirs * std::pow(times.theirs, weight)};
    }
    scores.add({fmt::format("{} geometric mean of {}{}", folder_.name, all.size(),
                            isFresh ? " fresh" : ""),
                "ms",
                mean.ours,
                "DuckDB",
                mean.theirs,
                {Goal::AtMost, 0.5}});
  }

 private:
  struct Times {
    double ours;
    double theirs;
  };

  [[nodiscard]] bennu::Connection connect(const fs::path& path) const {
    return bennu::DriverManager::getConnection(
        fmt::format("bennu:{};AutoCommit=true;{}", path.string(), properties_));
  }

  static void runScript(bennu::Connection& connection, const fs::path& file) {
    const std::string script = contentOf(file);
    for (const auto& statement : bennu::splitScript(script)) connection.execute(statement.sql);
  }

  std::vector<fs::path> dataFiles() {
    if (folder_.generate) std::exchange(folder_.generate, nullptr)();
    return filesIn(folder_.path / "data");
  }

  static std::string copySql(const fs::path& file) {
    return fmt::format("COPY {} FROM {} ({})", file.stem().string(), pathLiteral(file),
                       file.extension() == ".parquet" ? "FORMAT PARQUET"
                                                      : "FORMAT CSV, DELIMITER '|', HEADER FALSE");
  }

  double loadBennu(const fs::path& path) {
    const std::vector<fs::path> files = dataFiles();
    const Stopwatch stopwatch;
    bennu::Connection connection = connect(path);
    runScript(connection, folder_.path / "schema.sql");
    for (const fs::path& file : files) connection.execute(copySql(file));
    const double seconds = stopwatch.seconds();
    settle();
    return seconds;
  }

  double loadDuckDb(const fs::path& path) {
    const std::vector<fs::path> files = dataFiles();
    const std::regex primaryKey(R"(,\s*primary\s+key\s*\([^)]*\))", std::regex::icase);
    const Stopwatch stopwatch;
    DuckDb duckDb(path);
    duckDb.run(std::regex_replace(contentOf(folder_.path / "schema.sql"), primaryKey, ""));
    for (const fs::path& file : files) duckDb.run(copySql(file));
    duckDb.run("CHECKPOINT");
    return stopwatch.seconds();
  }

  DataDirectory& data_;
  Folder folder_;
  std::string properties_;
  std::optional<bennu::Connection> bennu_;
  std::optional<DuckDb> duckDb_;
  std::map<bool, std::vector<Times>> times_;
  int runs_ = 0;
};

}  // namespace

std::shared_ptr<void> addBenchmarks(Suite& suite, const Folder& folder,
                                    const std::string& properties) {
  const auto owner = std::make_shared<Engines>(suite.data(), folder, properties);
  Engines* engines = owner.get();
  for (const bool isFresh : {false, true}) {
    if (isFresh && !fs::exists(folder.path / "rewrite.sql")) break;
    const std::string prefix = folder.name + (isFresh ? "/fresh/" : "/quiet/");
    for (const fs::path& file : filesIn(folder.path / "queries")) {
      suite.add(
          prefix + file.stem().string(), rounds,
          [=](benchmark::State& state, Scoreboard& scores, const fs::path& query) {
            engines->compare(state, scores, query, isFresh);
          },
          file);
    }
    suite.add(prefix + "mean", 1, [=](benchmark::State& state, Scoreboard& scores) {
      runAlone(state, [&] { engines->addMean(scores, isFresh); });
    });
  }
  return owner;
}

}  // namespace bench::report_suites
