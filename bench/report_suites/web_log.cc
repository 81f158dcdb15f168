#include "report_suites/web_log.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <vector>

#include "peers/bennu_sql.h"
#include "peers/duckdb.h"

namespace bench::report_suites {
namespace {

namespace fs = std::filesystem;

struct Column {
  std::string name;
  std::string type;
  // DuckDB's expression for the value of row `i`. pick(i, n, seed) is uniform below n, and
  // skewed(i, n, seed) favours small numbers.
  std::string value;
};

std::vector<Column> columnsOf(std::int64_t rows) {
  std::vector<Column> columns{
      {"site", "INTEGER", "skewed(i, 2000, 1)"},
      {"seen", "TIMESTAMP",
       fmt::format("TIMESTAMP '2024-03-01' + to_seconds(i * 2592000 // {})", rows)},
      {"id", "BIGINT", "i"},
      {"visitor", "BIGINT", fmt::format("hash(skewed(i, {}, 2)) >> 1", rows)},
      {"address", "INTEGER", fmt::format("hash(skewed(i, {}, 2)) >> 33", rows)},
      {"region", "SMALLINT", "skewed(i, 3000, 3)"},
      {"width", "SMALLINT", "800 + 40 * pick(i, 40, 4)"},
      {"campaign", "SMALLINT", "IF(pick(i, 50, 5) = 0, 1 + pick(i, 30, 6), 0)"},
      {"url", "VARCHAR",
       fmt::format(
           "'https://site' || skewed(i, 2000, 1) || '.example/' || ['shop', 'news', 'help', "
           "'search'][1 + pick(i, 4, 7)] || '/' || md5(skewed(i, {}, 8)::VARCHAR)[:20]",
           rows)},
      {"referrer", "VARCHAR",
       "IF(pick(i, 3, 9) = 0, '', 'https://www.host' || skewed(i, 50000, 10) || '.example/page/' "
       "|| pick(i, 100, 11))"},
      {"title", "VARCHAR",
       "'Page ' || skewed(i, 500000, 12) || ' of the ' || ['red', 'green', 'blue'][1 + pick(i, 3, "
       "13)] || ' catalogue'"},
      {"phrase", "VARCHAR",
       "IF(pick(i, 8, 14) = 0, 'how to ' || md5(skewed(i, 1000000, 15)::VARCHAR)[:10], '')"},
      {"device", "VARCHAR", "IF(pick(i, 10, 16) = 0, 'model ' || skewed(i, 150, 17), '')"}};
  for (int n = 0; columns.size() < 100; ++n) {
    const int seed = 100 + n;
    if (n % 8 == 0) {
      columns.push_back(
          {fmt::format("tag{}", n), "VARCHAR",
           fmt::format("IF(pick(i, 20, {0}) = 0, 'tag ' || skewed(i, 100, -{0}), '')", seed)});
    } else if (n % 8 == 1) {
      columns.push_back(
          {fmt::format("timing{}", n), "INTEGER", fmt::format("skewed(i, 5000, {})", seed)});
    } else {
      columns.push_back({fmt::format("flag{}", n), "SMALLINT",
                         fmt::format("pick(i, {}, {}) = 0", 2 + 3 * n, seed)});
    }
  }
  return columns;
}

std::vector<std::string> queries() {
  std::vector<std::string> sums;
  for (int offset = 0; offset < 90; ++offset)
    sums.push_back(fmt::format("SUM(width + {})", offset));
  // NOLINTBEGIN(bugprone-suspicious-missing-comma): long queries take several lines.
  return {"SELECT COUNT(*), AVG(width) FROM hit WHERE campaign <> 0",
          "SELECT COUNT(DISTINCT visitor) FROM hit",
          "SELECT COUNT(DISTINCT phrase) FROM hit",
          "SELECT region, COUNT(DISTINCT visitor) n FROM hit GROUP BY region ORDER BY n DESC, "
          "region LIMIT 10",
          "SELECT phrase, COUNT(*) n FROM hit WHERE phrase <> '' GROUP BY phrase ORDER BY n DESC, "
          "phrase LIMIT 10",
          "SELECT visitor, COUNT(*) n FROM hit GROUP BY visitor ORDER BY n DESC, visitor LIMIT 10",
          "SELECT visitor, phrase, COUNT(*) n FROM hit GROUP BY visitor, phrase ORDER BY n DESC, "
          "visitor, phrase LIMIT 10",
          "SELECT url, COUNT(*) n FROM hit GROUP BY url ORDER BY n DESC, url LIMIT 10",
          "SELECT COUNT(*) FROM hit WHERE url LIKE '%search/ab%'",
          "SELECT device, MIN(url), COUNT(*) n FROM hit WHERE title LIKE '%blue%' AND device <> '' "
          "GROUP BY device ORDER BY n DESC, device LIMIT 10",
          "SELECT * FROM hit WHERE url LIKE '%news/ff%' ORDER BY seen, id LIMIT 10",
          "SELECT phrase FROM hit WHERE phrase <> '' ORDER BY phrase LIMIT 10",
          "SELECT site, AVG(LENGTH(url)) l, COUNT(*) FROM hit GROUP BY site ORDER BY l DESC, site "
          "LIMIT 25",
          "SELECT REGEXP_REPLACE(referrer, '/page/.*$', '') host, COUNT(*) n FROM hit WHERE "
          "referrer <> '' GROUP BY host ORDER BY n DESC, host LIMIT 25",
          fmt::format("SELECT {} FROM hit", fmt::join(sums, ", ")),
          "SELECT address, COUNT(*) n, SUM(flag2), AVG(timing1) FROM hit GROUP BY address ORDER BY "
          "n DESC, address LIMIT 10",
          "SELECT title, COUNT(*) n FROM hit WHERE site = 3 AND flag3 = 0 GROUP BY title ORDER BY "
          "n DESC, title LIMIT 10",
          "SELECT DATE_TRUNC('hour', seen) h, COUNT(*) FROM hit WHERE site < 10 GROUP BY h ORDER "
          "BY h LIMIT 10"};
  // NOLINTEND(bugprone-suspicious-missing-comma)
}

void writeDefinitions(const fs::path& folder, std::int64_t rows) {
  std::ofstream schema(folder / "schema.sql");
  schema << "CREATE TABLE hit (";
  for (const Column& column : columnsOf(rows))
    schema << column.name << ' ' << column.type << " NOT NULL, ";
  schema << "PRIMARY KEY (site, seen, id));\n";
  fs::create_directory(folder / "queries");
  int number = 0;
  for (const std::string& sql : queries())
    std::ofstream(folder / "queries" / fmt::format("{:02}.sql", ++number)) << sql;
}

void writeRows(DataDirectory& data, const fs::path& folder, std::int64_t rows) {
  if (fs::exists(folder / "data")) return;
  std::vector<std::string> values;
  for (const auto& [name, type, value] : columnsOf(rows))
    values.push_back(fmt::format("({})::{} AS {}", value, type, name));
  const ScratchDirectory scratch = data.scratch();
  fs::create_directory(scratch.path() / "data");
  DuckDb duckDb(scratch.path());
  duckDb.run(
      "CREATE MACRO pick(i, n, seed) AS (hash(i * 1000 + seed) % n)::BIGINT; CREATE MACRO "
      "skewed(i, n, seed) AS floor(n * pow(pick(i, 1000000000, seed) / 1e9, 2))::BIGINT");
  duckDb.run(fmt::format("COPY (SELECT {} FROM range({}) t (i)) TO {}", fmt::join(values, ", "),
                         rows, pathLiteral(scratch.path() / "data/hit.parquet")));
  fs::rename(scratch.path() / "data", folder / "data");
}

}  // namespace

Folder webLog(DataDirectory& data, std::int64_t rows) {
  const std::string name = fmt::format("weblog-{}", rows);
  const fs::path folder =
      data.stored(name, [&](const fs::path& path) { writeDefinitions(path, rows); });
  return {name, folder, [&data, folder, rows] { writeRows(data, folder, rows); }};
}

}  // namespace bench::report_suites
