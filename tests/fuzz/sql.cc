// Fuzzes SQL by running scripts on an in-memory database that is not allowed to touch files.
#include <bennu/bennu.h>

#include <optional>

#include "fuzzer.h"

namespace bennu::test {
namespace {

// Opening a database takes longer than running most inputs, so one database serves many inputs.
Connection connect(const char* dialect) {
  constexpr int inputsForDatabase = 200;
  static auto* const database = new std::optional<Database>();
  static int inputs = 0;
  if (inputs++ % inputsForDatabase == 0) {
    *database = Database::open(
        "bennu::memory:;Threads=1;MemoryLimit=64MB;ChunkRows=2;AutoCommit=true;Privileged=false");
    Connection connection = (*database)->connect();
    connection.execute(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR, d DECIMAL, s TIMESTAMP, a INTEGER[])");
    connection.execute(
        "INSERT INTO t VALUES (1, 'x', 1.5, NOW(), ARRAY[1]), (2, NULL, NULL, NULL, NULL)");
  }
  return (*database)->connect({{"Dialect", dialect}});
}

void run(Statement& statement, std::string_view sql) try {
  if (!statement.execute(sql)) return;
  ResultSet rows = statement.getResultSet();
  const int columns = rows.getMetaData().getColumnCount();
  while (rows.next()) {
    for (int column = 1; column <= columns; ++column) rows.getStringView(column);
  }
} catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the script goes on.
}

}  // namespace

void tryInput(std::string_view input) {
  for (const char* dialect : {"phoenix", "postgres"}) {
    Connection connection = connect(dialect);
    Statement statement = connection.createStatement();
    statement.setQueryTimeout(std::chrono::milliseconds(200));
    for (const ScriptStatement& each : splitScript(input, connection.getDialect()))
      run(statement, each.sql);
  }
}

}  // namespace bennu::test
