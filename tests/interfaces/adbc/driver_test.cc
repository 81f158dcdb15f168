// Tests the ADBC driver as programs load it, through ADBC's driver manager.
#include "support/database_test.h"

#include <arrow-adbc/adbc.h>
#include <bennu/arrow.h>
#include <gmock/gmock.h>

#include <future>

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

#define EXPECT_OK(call) EXPECT_EQ(call, ADBC_STATUS_OK) << (error.message ? error.message : "")

// The driver and `conn` share the database. `scratch` makes the streams, and reads them.
class Driver : public DatabaseTest {
 protected:
  Driver() {
    conn.setAutoCommit(true);
    EXPECT_OK(AdbcDatabaseNew(&source, &error));
    EXPECT_OK(AdbcDatabaseSetOption(&source, "driver", BENNU_DRIVER, &error));
    EXPECT_OK(AdbcDatabaseSetOption(&source, "uri", directory.url().c_str(), &error));
    EXPECT_OK(AdbcDatabaseInit(&source, &error));
    EXPECT_OK(AdbcConnectionNew(&connection, &error));
    EXPECT_OK(AdbcConnectionInit(&connection, &source, &error));
    EXPECT_OK(AdbcStatementNew(&connection, &statement, &error));
  }

  ~Driver() override {
    if (error.release) error.release(&error);
    EXPECT_OK(AdbcStatementRelease(&statement, &error));
    EXPECT_OK(AdbcConnectionRelease(&connection, &error));
    EXPECT_OK(AdbcDatabaseRelease(&source, &error));
  }

  AdbcStatusCode execute(const char* sql, ArrowArrayStream* out = nullptr) {
    EXPECT_OK(AdbcStatementSetSqlQuery(&statement, sql, &error));
    return AdbcStatementExecuteQuery(&statement, out, &changed, &error);
  }

  void bind(std::string_view query) {
    exportToArrow(scratch.createStatement().executeQuery(query), &stream);
    EXPECT_OK(AdbcStatementBindStream(&statement, &stream, &error));
  }

  AdbcStatusCode ingest(const char* mode, std::string_view query) {
    EXPECT_OK(AdbcStatementSetOption(&statement, ADBC_INGEST_OPTION_TARGET_TABLE, "log", &error));
    EXPECT_OK(AdbcStatementSetOption(&statement, ADBC_INGEST_OPTION_MODE, mode, &error));
    bind(query);
    return AdbcStatementExecuteQuery(&statement, nullptr, &changed, &error);
  }

  Lines readStream(const std::string& columns = "*") {
    registerArrow(scratch, "result", &stream);
    return rowsOf(scratch.createStatement().executeQuery("SELECT " + columns + " FROM result"));
  }

  Connection scratch = DriverManager::getConnection("bennu::memory:");
  AdbcError error{};
  AdbcDatabase source{};
  AdbcConnection connection{};
  AdbcStatement statement{};
  ArrowArrayStream stream{};
  std::int64_t changed = 0;
};

TEST_F(Driver, RunsAStatementForEachBoundRow) {
  EXPECT_OK(execute("CREATE TABLE pair (k INTEGER PRIMARY KEY, v VARCHAR)"));
  bind("VALUES (1, 'a'), (2, 'b'), (3, NULL)");
  EXPECT_OK(execute("UPSERT INTO pair VALUES (?, ?)"));
  EXPECT_EQ(changed, 3);
  bind("VALUES (3), (9), (1)");
  EXPECT_OK(execute("SELECT * FROM pair WHERE k = ?", &stream));
  EXPECT_THAT(readStream(), ElementsAre("3|NULL", "1|a"));
  EXPECT_NE(execute("SELECT * FROM pair WHERE k = ?"), ADBC_STATUS_OK);
}

TEST_F(Driver, IngestsInEachMode) {
  EXPECT_EQ(ingest(ADBC_INGEST_OPTION_MODE_APPEND, "SELECT 1 a"), ADBC_STATUS_NOT_FOUND);
  EXPECT_OK(ingest(ADBC_INGEST_OPTION_MODE_CREATE, "SELECT 1 a"));
  EXPECT_EQ(ingest(ADBC_INGEST_OPTION_MODE_CREATE, "SELECT 1 a"), ADBC_STATUS_ALREADY_EXISTS);
  EXPECT_OK(ingest(ADBC_INGEST_OPTION_MODE_CREATE_APPEND, "SELECT 2 a"));
  EXPECT_EQ(changed, 1);
  EXPECT_THAT(rows("SELECT a FROM log ORDER BY a"), ElementsAre("1", "2"));
  EXPECT_OK(ingest(ADBC_INGEST_OPTION_MODE_REPLACE, "SELECT 'x' b"));
  EXPECT_THAT(rows("SELECT b FROM log"), ElementsAre("x"));
}

TEST_F(Driver, RollsBackEvenACreate) {
  EXPECT_EQ(AdbcConnectionCommit(&connection, &error), ADBC_STATUS_INVALID_STATE);
  EXPECT_OK(
      AdbcConnectionSetOption(&connection, ADBC_CONNECTION_OPTION_AUTOCOMMIT, "false", &error));
  EXPECT_OK(execute("CREATE TABLE t (k INTEGER PRIMARY KEY)"));
  EXPECT_OK(AdbcConnectionRollback(&connection, &error));
  EXPECT_OK(execute("CREATE TABLE t (k INTEGER PRIMARY KEY)"));
  EXPECT_OK(AdbcConnectionCommit(&connection, &error));
  EXPECT_OK(execute("UPSERT INTO t VALUES (1)"));
  EXPECT_THAT(rows("SELECT * FROM t"), IsEmpty());
  EXPECT_OK(AdbcConnectionCommit(&connection, &error));
  EXPECT_THAT(rows("SELECT * FROM t"), ElementsAre("1"));
}

TEST_F(Driver, GivesEachErrorItsStatusAndState) {
  given("CREATE TABLE t (k INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)");
  EXPECT_EQ(execute("SELEC 1"), ADBC_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(execute("SELECT 1 / 0"), ADBC_STATUS_INVALID_DATA);
  EXPECT_EQ(execute("INSERT INTO t VALUES (1)"), ADBC_STATUS_INTEGRITY);
  EXPECT_EQ(execute("SELECT * FROM missing"), ADBC_STATUS_NOT_FOUND);
  EXPECT_EQ(std::string_view(error.sqlstate, 5), "42M03");
  EXPECT_THAT(error.message, HasSubstr("MISSING"));
}

TEST_F(Driver, DescribesTablesByTheNamesThatMadeThem) {
  given(
      "CREATE TABLE shop (b INTEGER, a INTEGER, PRIMARY KEY (b, a)); CREATE TABLE sale (id INTEGER "
      "PRIMARY KEY, x INTEGER, y INTEGER, FOREIGN KEY (x, y) REFERENCES shop)");
  EXPECT_OK(AdbcConnectionGetObjects(&connection, ADBC_OBJECT_DEPTH_ALL, nullptr, "", "sale",
                                     nullptr, nullptr, &stream, &error));
  const std::string table = "JSON_VALUE(catalog_db_schemas, '$[0].db_schema_tables[0].";
  EXPECT_THAT(
      readStream(table + "table_name'), " + table + "table_columns[2].column_name'), " + table +
                 "table_constraints[1].constraint_column_usage[1].fk_column_name')"),
      ElementsAre("SALE|Y|A"));

  ArrowSchema schema{};
  EXPECT_EQ(AdbcConnectionGetTableSchema(&connection, nullptr, nullptr, "shop s", &schema, &error),
            ADBC_STATUS_NOT_FOUND);
  EXPECT_OK(AdbcConnectionGetTableSchema(&connection, nullptr, nullptr, "shop", &schema, &error));
  ASSERT_EQ(schema.n_children, 2);
  EXPECT_STREQ(schema.children[1]->name, "A");
  schema.release(&schema);
}

TEST_F(Driver, CancelsFromAnotherThread) {
  givenNumbers(5000);
  EXPECT_OK(AdbcStatementSetSqlQuery(
      &statement, "SELECT SUM(a.n * b.n % c.n) FROM numbers a, numbers b, numbers c", &error));
  std::future<AdbcStatusCode> running = std::async(std::launch::async, [&] {
    return AdbcStatementExecuteQuery(&statement, nullptr, nullptr, nullptr);
  });
  while (running.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
    EXPECT_OK(AdbcStatementCancel(&statement, &error));
  EXPECT_EQ(running.get(), ADBC_STATUS_CANCELLED);
}

}  // namespace
}  // namespace bennu::test
