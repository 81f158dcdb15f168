// The search/ benchmarks compare full-text indexes with SQLite's FTS5.
#include "search/benchmarks.h"

#include <bennu/bennu.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <random>

#include "harness/contest.h"
#include "harness/timing.h"
#include "peers/bennu_sql.h"
#include "peers/sqlite.h"

namespace bench::search {
namespace {

using std::filesystem::path;

constexpr int vocabulary = 500'000;

// Spells a rank with letters, so that common words are short.
std::string wordOf(int rank) {
  std::string word;
  for (int rest = rank + 26; rest > 0; rest /= 26) word += static_cast<char>('a' + rest % 26);
  return rank % 3 == 0 ? word : word + (rank % 3 == 1 ? "ing" : "es");
}

// Each document has from 20 to 80 words, which follow Zipf's law.
template <typename Visit>
void forEachDocument(std::int64_t count, const Visit& visit) {
  std::vector<std::string> words;
  std::vector<double> weights;
  for (int rank = 1; rank <= vocabulary; ++rank) {
    words.push_back(wordOf(rank));
    weights.push_back(1.0 / rank);
  }
  std::discrete_distribution<std::size_t> zipf(weights.begin(), weights.end());
  std::mt19937_64 random(count);
  for (std::int64_t id = 0; id < count; ++id) {
    std::string body;
    for (std::size_t left = 20 + random() % 61; left > 0; --left)
      body.append(words[zipf(random)]).push_back(' ');
    visit(id, body);
  }
}

// The same documents in both engines. The benchmark of the build makes the indexes that the others
// use.
struct Documents {
  Documents(DataDirectory& data, std::int64_t count)
      : scratch(data.scratch()), conn(connect(bennuPath())), sqlite(scratch.path() / "sqlite") {
    conn.execute("CREATE TABLE doc (id BIGINT PRIMARY KEY, shop BIGINT, body VARCHAR)");
    sqlite.run("CREATE TABLE doc (id INTEGER PRIMARY KEY, shop INTEGER, body TEXT)");
    sqlite.run(
        "CREATE VIRTUAL TABLE words USING fts5(body, content = 'doc', content_rowid = 'id')");
    sqlite.run("BEGIN");
    SqliteStatement insert = sqlite.prepare("INSERT INTO doc VALUES (?1, ?1 % 20, ?2)");
    bennu::Appender appender(conn, "doc");
    forEachDocument(count, [&](std::int64_t id, const std::string& body) {
      insert.bind(1, id);
      insert.bind(2, body);
      insert.step();
      appender.appendRow(id, id % 20, body);
    });
    appender.flush();
    sqlite.run("COMMIT");
    conn.execute("UPDATE STATISTICS doc");
    settle();
  }

  [[nodiscard]] path bennuPath() const { return scratch.path() / "bennu"; }

  ScratchDirectory scratch;
  bennu::Connection conn;
  Sqlite sqlite;
};

struct Shared {
  DataDirectory& data;
  std::int64_t count = 0;
  std::unique_ptr<Documents> documents;
};

void measureBuild(benchmark::State& state, Scoreboard& scores,
                  const std::shared_ptr<Shared>& shared) {
  shared->documents = std::make_unique<Documents>(shared->data, shared->count);
  Documents& documents = *shared->documents;
  const auto pages = [&] {
    return std::stod(
        documents.sqlite.run("SELECT (page_count - freelist_count) * page_size FROM "
                             "pragma_page_count, pragma_freelist_count, pragma_page_size")[0][0]);
  };
  const double bennuBefore = static_cast<double>(bytesOnDisk(documents.bennuPath(), ".sst"));
  const double sqliteBefore = pages();
  const auto inBennu = [&](int /*round*/) {
    return timeTurn([&] {
      documents.conn.execute("CREATE FULLTEXT INDEX words ON doc (body)");
      return Answer();
    });
  };
  const auto inSqlite = [&](int /*round*/) {
    return timeTurn(
        [&] { return documents.sqlite.run("INSERT INTO words (words) VALUES ('rebuild')"); });
  };
  const std::vector<double> seconds = runContest(state, {{"Bennu", inBennu}, {"FTS5", inSqlite}});
  documents.sqlite.run("INSERT INTO words (words) VALUES ('optimize')");
  settle();
  scores.add({"search: build", "s", seconds[0], "FTS5", seconds[1], {Goal::AtMost, 1}});
  scores.add({"search: size of the index",
              "MB",
              (static_cast<double>(bytesOnDisk(documents.bennuPath(), ".sst")) - bennuBefore) / 1e6,
              "FTS5",
              (pages() - sqliteBefore) / 1e6,
              {Goal::AtMost, 1.5}});
}

struct Form {
  std::string_view bennu;
  std::string_view sqlite;
};

constexpr Form allIds{"SELECT id FROM doc WHERE MATCH(body, :1)",
                      "SELECT rowid FROM words WHERE words MATCH ?"};
constexpr Form count{"SELECT COUNT(*) FROM doc WHERE MATCH(body, :1)",
                     "SELECT COUNT(*) FROM words WHERE words MATCH ?"};
constexpr Form topTen{
    "SELECT id FROM doc WHERE MATCH(body, :1) ORDER BY BM25(body, :1) DESC, id LIMIT 10",
    "SELECT rowid FROM words WHERE words MATCH ? ORDER BY bm25(words), rowid LIMIT 10"};
constexpr Form facets{"SELECT shop, COUNT(*) FROM doc WHERE MATCH(body, :1) GROUP BY shop",
                      "SELECT shop, COUNT(*) FROM words JOIN doc ON id = words.rowid WHERE words "
                      "MATCH ? GROUP BY shop"};

// A round makes `searches` searches. In `pattern`, {0} and {1} stand for two words near the rank
// `rank`, which differ for each search.
struct Workload {
  std::string name;
  Form form;
  std::string pattern;
  int rank = 0;
  int searches = 0;
  bool repeatsWords = false;  // Whether each round has the words of the first.
};

void measureSearches(benchmark::State& state, Scoreboard& scores,
                     const std::shared_ptr<Shared>& shared, const Workload& work) {
  if (!shared->documents)
    throw std::runtime_error("This benchmark needs search/build to run first.");
  bennu::PreparedStatement ours = shared->documents->conn.prepareStatement(work.form.bennu);
  SqliteStatement theirs = shared->documents->sqlite.prepare(work.form.sqlite);
  const auto contender = [&](const std::string& name,
                             const std::function<void(const std::string&, Answer&)>& search) {
    return Contender{
        name, [&, search](int round) {
          return timeTurn([&] {
            Answer answer;
            for (int i = 0; i < work.searches; ++i) {
              const int rank = work.rank + (work.repeatsWords ? 0 : round) * work.searches + i;
              search(fmt::format(fmt::runtime(work.pattern), wordOf(rank), wordOf(2 * rank)),
                     answer);
            }
            return answer;
          });
        }};
  };
  // The sum depends on the order of the rows only for a ranking.
  const std::int64_t base = work.form.bennu == topTen.bennu ? 3 : 1;
  const int column = work.form.bennu == facets.bennu ? 2 : 1;
  const auto inBennu = [&](const std::string& search, Answer& answer) {
    ours.setString(1, search);
    std::int64_t sum = 0;
    for (bennu::ResultSet rows = ours.executeQuery(); rows.next();)
      sum = sum * base + rows.getLong(column);
    answer.push_back({search, std::to_string(sum)});
  };
  const auto inSqlite = [&](const std::string& search, Answer& answer) {
    theirs.bind(1, search);
    std::int64_t sum = 0;
    while (theirs.step()) sum = sum * base + theirs.getLong(column);
    answer.push_back({search, std::to_string(sum)});
  };
  const std::vector<double> seconds =
      runContest(state, {contender("Bennu", inBennu), contender("FTS5", inSqlite)});
  scores.add({"search: " + work.name,
              "ms",
              seconds[0] * 1e3 / work.searches,
              "FTS5",
              seconds[1] * 1e3 / work.searches,
              {Goal::AtMost, 1}});
}

}  // namespace

void addBenchmarks(Suite& suite, std::int64_t rows) {
  const auto shared = std::make_shared<Shared>(suite.data(), rows / 10);
  suite.add("search/build", 1, measureBuild, shared);
  const std::vector<Workload> workloads{
      {"a rare word", allIds, "{0}", 100'000, 2000},
      {"a rare word again", allIds, "{0}", 100'000, 2000, true},
      {"a common word", count, "{0}", 3, 4},
      {"two common words", count, "{0} {1}", 3, 4},
      {"a common phrase", count, "\"{0} {1}\"", 3, 4},
      {"a rare phrase", allIds, "\"{0} {1}\"", 2000, 100},
      {"a rare phrase again", allIds, "\"{0} {1}\"", 2000, 100, true},
      {"a prefix", count, "{0}*", 999, 30},
      {"top 10 of a rare word", topTen, "{0}", 100'000, 1000},
      {"top 10 of a common word", topTen, "{0}", 10, 3},
      {"top 10 of two words", topTen, "{0} {1}", 10, 3},
      {"top 10 of either word", topTen, "{0} OR {1}", 10, 3},
      {"facets of a common word", facets, "{0}", 10, 3}};
  for (const Workload& work : workloads)
    suite.add("search/" + work.name, 5, measureSearches, shared, work);
}

}  // namespace bench::search
