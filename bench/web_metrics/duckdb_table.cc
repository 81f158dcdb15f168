#include "web_metrics/duckdb_table.h"

#include "peers/bennu_sql.h"
#include "peers/duckdb.h"
#include "web_metrics/csv_file.h"

#include <fmt/format.h>

namespace bench::web_metrics {

void loadDuckDbTable(const std::filesystem::path& directory, std::int64_t tableRows) {
  const std::filesystem::path csv = directory / "rows.csv";
  writeCsv(csv, tableRows);

  DuckDb database(directory);
  database.run(
      fmt::format("CREATE TABLE web_stat AS FROM read_csv({}, header = false, columns = {{'host': "
                  "'VARCHAR', 'domain': 'VARCHAR', "
                  "'feature': 'VARCHAR', 'date': 'TIMESTAMP', 'core': 'BIGINT', 'db': 'BIGINT', "
                  "'active_visitor': 'INTEGER'}})",
                  pathLiteral(csv)));
  database.run("CHECKPOINT");
  std::filesystem::remove(csv);
}

}  // namespace bench::web_metrics
