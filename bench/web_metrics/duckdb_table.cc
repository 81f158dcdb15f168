#include "web_metrics/duckdb_table.h"

#include "peers/duckdb.h"
#include "web_metrics/data.h"

#include <fmt/format.h>
#include <fmt/os.h>

#include <string>

namespace bench::web_metrics {
namespace {

void writeCsv(const std::filesystem::path& file, std::int64_t tableRows) {
  fmt::ostream out = fmt::output_file(file.string());
  for (std::int64_t index = 0; index < tableRows; ++index) {
    const auto [key, values] = rowAt(index);
    out.print("{},{},{},{},{},{},{}\n", key.host, key.domain, key.feature, key.date, values.core,
              values.db, values.activeVisitor);
  }
  out.close();
}

std::string stringLiteral(const std::string& text) {
  std::string literal = "'";
  for (const char character : text) literal.append(character == '\'' ? 2 : 1, character);
  return literal + "'";
}

}  // namespace

void loadDuckDbTable(const std::filesystem::path& directory, std::int64_t tableRows) {
  const std::filesystem::path csv = directory / "rows.csv";
  writeCsv(csv, tableRows);

  DuckDb database(directory);
  database.run(fmt::format(
      "CREATE TABLE web_stat AS SELECT * REPLACE (epoch_ms(date) AS date) "
      "FROM read_csv({}, header = false, columns = {{'host': 'VARCHAR', 'domain': 'VARCHAR', "
      "'feature': 'VARCHAR', 'date': 'BIGINT', 'core': 'BIGINT', 'db': 'BIGINT', "
      "'active_visitor': 'INTEGER'}})",
      stringLiteral(csv)));
  database.run("CHECKPOINT");
  std::filesystem::remove(csv);
}

}  // namespace bench::web_metrics
