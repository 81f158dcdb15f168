// Tests how SHOW CREATE TABLE and the metadata describe each kind of object, and who can see it.
#include <gmock/gmock.h>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Definitions : public DatabaseTest {};

TEST_F(Definitions, TheTextOfEachMakesTheSameObjectAgain) {
  conn.execute("CREATE TABLE bound (a VARCHAR DEFAULT ?, b DOUBLE DEFAULT ?, c DATE DEFAULT ?)",
               R"(it's \n)", 0.1, "2024-03-01");
  given(R"(
    CREATE TABLE s."from" (org CHAR(3) NOT NULL, at DATE NOT NULL, "x""y" INTEGER[] DEFAULT ARRAY[1], f.n DECIMAL(7, 2) NOT NULL,
      CONSTRAINT pk PRIMARY KEY (org, at DESC ROW_TIMESTAMP))
      MULTI_TENANT = TRUE, IMMUTABLE_ROWS = TRUE, SALT_BUCKETS = 3, TTL = 60, VERSIONS = 2, COMPRESSION = 'ZSTD';
    CREATE UNIQUE INDEX i ON s."from" (f.n + 1 DESC) INCLUDE ("x""y") WHERE n > 0 SALT_BUCKETS = 0;
    CREATE TABLE t (k INTEGER PRIMARY KEY, note VARCHAR, changed ROW_TS) TTL = 'note = ''done''', DEFAULT_COLUMN_FAMILY = 'd';
    CREATE VIEW v (part VARCHAR PRIMARY KEY DESC, own BIGINT DEFAULT 3) AS SELECT * FROM t WHERE note = 'v';
    CREATE LOCAL INDEX j ON v (own, part);
    CREATE VIEW w (total) AS SELECT SUM(k) FROM t;
    CREATE CDC c ON t INCLUDE (PRE, POST) TTL = 5)");

  Connection copy = DriverManager::getConnection("bennu::memory:");
  for (const std::string name : {"bound", "s.\"from\"", "s.i", "t", "v", "j", "w", "c"}) {
    const Lines text = rows("SHOW CREATE TABLE " + name);
    copy.execute(text.at(0));
    EXPECT_EQ(rowsOf(copy, "SHOW CREATE TABLE " + name), text);
  }
  const std::string catalog =
      "SELECT table_schem, table_name, column_name, column_family, table_type, data_type, "
      "column_size, nullable, key_seq, "
      "sort_order, salt_buckets, ttl, multi_tenant, versions, index_type, is_unique, view_type, "
      "is_row_timestamp FROM SYSTEM.CATALOG";
  EXPECT_EQ(rowsOf(copy, catalog), rows(catalog));
  copy.execute("INSERT INTO bound (b) VALUES (0)");
  EXPECT_THAT(rowsOf(copy, "SELECT a FROM bound"), ElementsAre(R"(it's \n)"));
}

TEST_F(Definitions, ATenantLearnsNothingOfAnothersFromMetadataOrMessages) {
  given(
      "CREATE TABLE t (org VARCHAR NOT NULL, k INTEGER NOT NULL, v INTEGER, PRIMARY KEY (org, k)) "
      "MULTI_TENANT = TRUE;"
      "CREATE INDEX shared ON t (v)");
  Connection owner = database.connect({{"TenantId", "a"}});
  owner.execute("CREATE VIEW plans.merger (target VARCHAR) AS SELECT * FROM t");
  owner.execute("CREATE INDEX by_target ON plans.merger (target)");
  EXPECT_THAT(columnsOf(owner.getMetaData().getIndexInfo({}, "PLANS", "MERGER", false, false),
                        {"INDEX_NAME", "COLUMN_NAME"}),
              ElementsAre("BY_TARGET|TARGET"));

  Connection other = database.connect({{"TenantId", "b"}});
  const DatabaseMetaData seen = other.getMetaData();
  EXPECT_THAT(rowsOf(seen.getSchemas({}, "PLANS")), IsEmpty());
  EXPECT_THAT(rowsOf(seen.getTables({}, "PLANS", {}, {})), IsEmpty());
  EXPECT_THAT(columnsOf(seen.getColumns({}, {}, "T", {}), {"COLUMN_NAME", "KEY_SEQ"}),
              ElementsAre("K|1", "V|NULL"));
  EXPECT_THAT(
      columnsOf(seen.getIndexInfo({}, {}, "T", false, false), {"INDEX_NAME", "COLUMN_NAME"}),
      ElementsAre("SHARED|V"));
  EXPECT_FALSE(errorSays(SQL_ERROR_OF(rowsOf(other, "SELECT * FROM plans.mergers")), "mean"));
  EXPECT_FALSE(errorSays(SQL_ERROR_OF(rowsOf(other, "SELECT targets FROM t")), "mean"));
  EXPECT_SQL_ERROR(9003, database.connect({{"TenantId", ""}}));
}

}  // namespace
}  // namespace bennu::test
