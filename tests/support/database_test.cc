#include "support/database_test.h"

namespace bennu::test {

DatabaseTest::DatabaseTest()
    : database(Database::open(directory.url(), {{"Durability", "process"}})),
      conn(database.connect()) {}

void DatabaseTest::given(std::string_view script) {
  for (const ScriptStatement& statement : splitScript(script)) conn.execute(statement.sql);
  conn.commit();
}

void DatabaseTest::givenNumbers(int count) {
  conn.execute("CREATE TABLE numbers (n INTEGER PRIMARY KEY)");
  PreparedStatement put = conn.prepareStatement("UPSERT INTO numbers VALUES (?)");
  for (int n = 1; n <= count; ++n) {
    put.setInt(1, n);
    put.executeUpdate();
  }
  conn.commit();
}

Lines DatabaseTest::rows(std::string_view sql) { return rowsOf(conn, sql); }

Lines DatabaseTest::committedRows(std::string_view sql) const {
  Connection onlooker = database.connect();
  return rowsOf(onlooker, sql);
}

ResultSet DatabaseTest::firstRow(std::string_view sql) {
  ResultSet result = conn.createStatement().executeQuery(sql);
  EXPECT_TRUE(result.next()) << sql;
  return result;
}

}  // namespace bennu::test
