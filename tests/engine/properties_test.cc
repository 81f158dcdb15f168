// Tests URLs and connection properties.
#include "support/database_test.h"

namespace bennu::test {
namespace {

using ConnectionProperties = DatabaseTest;

TEST(Url, MustNameBennuAndADirectory) {
  for (const char* url : {"", "bennu:", "jdbc:phoenix:db", "bennu::memory:;AutoCommit"}) {
    EXPECT_ANY_SQL_ERROR(Database::open(url)) << url;
  }
}

TEST(Url, EachMemoryDatabaseIsPrivate) {
  const Database database = Database::open("bennu::memory:");
  database.connect().execute("CREATE TABLE t (k INTEGER PRIMARY KEY)");
  EXPECT_EQ(database.connect().execute("DELETE FROM t"), 0);
  EXPECT_SQL_ERROR(1012, DriverManager::getConnection("bennu::memory:").execute("DELETE FROM t"));
}

TEST(Url, ABadPropertyIsNamedAndCreatesNothing) {
  const TemporaryDirectory parent;
  const std::string url = parent.url() + "/db";
  EXPECT_SQL_ERROR_SAYS("Colour", Database::open(url + ";Colour=red"));
  const Properties mistakes = {{"AutoCommit", "perhaps"},  {"Durability", "tape"},
                               {"Threads", "-1"},          {"CacheSize", "lots"},
                               {"MemoryLimit", "4 pints"}, {"phoenix.query.dateFormat", "yyyy"}};
  for (const auto& [name, setting] : mistakes) {
    EXPECT_SQL_ERROR_SAYS(name, Database::open(url, {{name, setting}}));
  }
  EXPECT_FALSE(std::filesystem::exists(parent.path() / "db"));
}

TEST(Url, LaterSourcesOfAPropertyWin) {
  EXPECT_FALSE(DriverManager::getConnection("bennu::memory:").getAutoCommit());
  const std::string url = "bennu::memory:;autocommit=true;Durability=process";
  EXPECT_TRUE(DriverManager::getConnection(url).getAutoCommit());
  EXPECT_FALSE(DriverManager::getConnection(url, {{"AUTOCOMMIT", "false"}}).getAutoCommit());

  const Database database = Database::open(url);
  EXPECT_FALSE(database.connect({{"AutoCommit", "false"}}).getAutoCommit());
  EXPECT_TRUE(database.connect().getAutoCommit());
}

TEST(Url, DatabaseSettingsBelongToWhoeverOpensIt) {
  const TemporaryDirectory directory;
  const Database database = Database::open(directory.url() + ";Threads=2;CacheSize=1GB");
  EXPECT_NO_THROW(Database::open(directory.url()).close());
  EXPECT_NO_THROW(Database::open(directory.url() + ";CacheSize=1024MB").close());
  EXPECT_SQL_ERROR_SAYS("Threads", Database::open(directory.url() + ";Threads=3"));
  EXPECT_SQL_ERROR_SAYS("CacheSize", database.connect({{"CacheSize", "8MB"}}));
}

TEST_F(ConnectionProperties, SchemaQualifiesPlainNames) {
  given(
      "CREATE SCHEMA shop; CREATE TABLE shop.t (k INTEGER PRIMARY KEY);"
      "UPSERT INTO shop.t VALUES (1)");
  Connection inShop = database.connect({{"Schema", "SHOP"}});
  EXPECT_EQ(rowsOf(inShop, "SELECT k FROM t"), Lines{"1"});
  EXPECT_SQL_ERROR(1012, rows("SELECT k FROM t"));
}

TEST_F(ConnectionProperties, ReadOnlyJoinsTheOpenDatabaseAndRefusesWrites) {
  Connection reader = DriverManager::getConnection(directory.url() + ";ReadOnly=true");
  givenNumbers(1);
  for (const char* sql :
       {"UPSERT INTO numbers VALUES (2)", "DELETE FROM numbers", "TRUNCATE TABLE numbers",
        "DROP TABLE numbers", "CREATE TABLE t (k INTEGER PRIMARY KEY)"}) {
    EXPECT_SQL_ERROR(518, reader.execute(sql)) << sql;
  }
  reader.commit();
  EXPECT_EQ(rowsOf(reader, "SELECT n FROM numbers"), Lines{"1"});
}

}  // namespace
}  // namespace bennu::test
