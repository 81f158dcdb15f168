// Tests Parquet tables and external tables: their folders, and how other programs read their files.
#include "extensions/arrow/files_test.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class ParquetTables : public FilesTest {
 protected:
  Lines duck(std::string_view sql) {
    return duckDb(fmt::format(fmt::runtime(sql), outside.path().string()));
  }
  Lines typesOf(std::string_view table) {
    return columnsOf(conn.getMetaData().getColumns({}, "", table), {"COLUMN_NAME", "TYPE_NAME"});
  }
};

TEST_F(ParquetTables, DuckDbReadsEveryType) {
  run(R"(CREATE TABLE t (b BOOLEAN, i1 TINYINT, i2 SMALLINT, i4 INTEGER, i8 BIGINT, u UNSIGNED_INT, f FLOAT, d DOUBLE, d9 DECIMAL(9, 2),
           d18 DECIMAL(18, 4), d38 DECIMAL(38, 1), n DECIMAL, dt DATE, tm TIME, ts TIMESTAMP, c CHAR(3), s VARCHAR, x VARBINARY, j JSON,
           a INTEGER[], sa VARCHAR[]) STORED AS PARQUET LOCATION '{0}/t';
         INSERT INTO t VALUES (TRUE, -128, 32767, -2147483648, 9223372036854775807, 7, 0.5, 1e300, -1234567.89, 0.0001,
           -9999999999999999999999999999999999999.9, 1.25, '1969-12-31 23:59:59.999', '1970-01-01 10:20:30', '9999-12-31 23:59:59.999999',
           'ab', '首页', x'41', '{{"k":1}}', ARRAY[1, NULL, 3], ARRAY['', 'b']);
         INSERT INTO t (i4, a) VALUES (1, NULL), (2, ARRAY[]))");
  EXPECT_THAT(
      duck("SELECT string_agg(column_type, ' ') FROM (DESCRIBE SELECT * FROM '{0}/t/*.parquet')"),
      ElementsAre("BOOLEAN TINYINT SMALLINT INTEGER BIGINT INTEGER FLOAT DOUBLE DECIMAL(9,2) "
                  "DECIMAL(18,4) DECIMAL(38,1) DECIMAL(38,18) "
                  "TIMESTAMP WITH TIME ZONE TIMESTAMP WITH TIME ZONE TIMESTAMP WITH TIME ZONE "
                  "VARCHAR VARCHAR BLOB JSON INTEGER[] VARCHAR[]"));
  EXPECT_THAT(duck("SELECT * REPLACE (epoch_ms(dt) AS dt, epoch_ms(tm) AS tm, epoch_us(ts) AS ts) "
                   "FROM '{0}/t/*.parquet' WHERE b"),
              ElementsAre("true|-128|32767|-2147483648|9223372036854775807|7|0.5|1e+300|-1234567."
                          "89|0.0001|-9999999999999999999999999999999999999.9|"
                          "1.250000000000000000|-1|37230000|253402300799999999|ab|首页|A|{\"k\":1}|"
                          "[1, NULL, 3]|['', b]"));
  EXPECT_THAT(duck("SELECT i4, a, s FROM '{0}/t/*.parquet' WHERE b IS NULL ORDER BY i4"),
              ElementsAre("1|NULL|NULL", "2|[]|NULL"));

  run("CREATE EXTERNAL TABLE again STORED AS PARQUET LOCATION '{0}/t'");
  const std::string columns =
      "b, i1, i2, i4, i8, u, f, d, d9, d18, d38, n = 1.25, dt, tm, ts, c, s, x, j, a, sa";
  EXPECT_EQ(rows("SELECT " + columns + " FROM again ORDER BY i4"),
            rows("SELECT " + columns + " FROM t ORDER BY i4"));
}

TEST_F(ParquetTables, ReadEveryTypeOfDuckDbInEveryCodec) {
  for (const std::string_view options :
       {"COMPRESSION snappy", "COMPRESSION zstd, PARQUET_VERSION v2", "COMPRESSION gzip",
        "COMPRESSION lz4", "COMPRESSION brotli", "COMPRESSION uncompressed"}) {
    SCOPED_TRACE(options);
    duckDb(fmt::format(
        R"(COPY (SELECT true b, (-5)::TINYINT i1, 255::UTINYINT u1, 2147483647::UINTEGER u4, 18446744073709551615::UBIGINT u8, 0.1::FLOAT f, 'nan'::DOUBLE d,
        1.5::DECIMAL(4, 1) d4, (-1.5)::DECIMAL(18, 3) d18, (-1.5)::DECIMAL(30, 2) d30, DATE '1969-07-20' dt, TIME '10:20:30.5' tm,
        TIMESTAMP_MS '1960-01-01 00:00:00.001' ms, TIMESTAMP '1960-01-01 00:00:00.000001' us, TIMESTAMP_NS '1960-01-01 00:00:00.000000001' ns,
        '首页' "Mixed", 'a'::BLOB x, UUID '550e8400-e29b-41d4-a716-446655440000' id, [1, NULL] a, ['x'] "two words", {{'k': 1}} nested) TO '{}' ({}))",
        pathOf("all.parquet"), options));
    conn.execute(fmt::format("CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{}'",
                             pathOf("all.parquet")));

    EXPECT_THAT(rows("SELECT * FROM e"),
                ElementsAre("true|-5|255|2147483647|18446744073709551615|0.1|NaN|1.5|-1.500|-1.50|"
                            "1969-07-20 00:00:00.000|1970-01-01 10:20:30.500|"
                            "1960-01-01 00:00:00.001|1960-01-01 00:00:00.000001000|1960-01-01 "
                            "00:00:00.000000001|首页|61|"
                            "550e8400-e29b-41d4-a716-446655440000|[1, NULL]|['x']|{\"k\":1}"));
    EXPECT_THAT(rows("SELECT mixed FROM e WHERE d > 1e308 AND u8 > 1 AND ms < DATE '1961-01-01'"),
                ElementsAre("首页"));
    run("DROP TABLE e");
    EXPECT_TRUE(fs::exists(pathOf("all.parquet")));
  }
}

// This test uses only Parquet version 1. In version 2, DuckDB writes this value with more bits than
// the format allows.
TEST_F(ParquetTables, ReadTheGreatestUnsignedInteger) {
  duck("COPY (SELECT 4294967295::UINTEGER u) TO '{0}/u.parquet'");
  run("CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/u.parquet'");
  EXPECT_THAT(rows("SELECT u FROM e WHERE u > 1"), ElementsAre("4294967295"));
}

TEST_F(ParquetTables, ManyPagesNullsAndListsReadAsDuckDbHasThem) {
  duck(
      R"(COPY (SELECT i, CASE WHEN i % 7 > 0 THEN repeat(md5(i::VARCHAR), 9) END s, CASE WHEN i % 5 > 0 THEN 'k' || i % 3 END k,
          CASE WHEN i % 11 > 0 THEN range(i % 4) END a FROM range(30000) t (i)) TO '{0}/big.parquet' (ROW_GROUP_SIZE 10240))");
  run("CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/big.parquet'; CREATE TABLE own "
      "STORED AS PARQUET AS SELECT * FROM e");
  const std::string sql =
      "SELECT k, COUNT(*), COUNT(s), MIN(s), SUM(i), COUNT(a), SUM(ARRAY_LENGTH(a)) FROM {} WHERE "
      "i >= 11000 GROUP BY k ORDER BY k NULLS FIRST";
  const Lines expected = duckDb(fmt::format(fmt::runtime(sql), "'" + pathOf("big.parquet") + "'"));
  for (const char* table : {"e", "own"})
    EXPECT_EQ(rows(fmt::format(fmt::runtime(sql), table)), expected);
  EXPECT_THAT(planOf(conn, "ANALYZE " + fmt::format(fmt::runtime(sql), "e")),
              HasSubstr("1 SKIPPED, 2 READ"));
}

TEST_F(ParquetTables, PartitionValuesStayValues) {
  run(R"(CREATE TABLE t (k INTEGER) PARTITIONED BY (p VARCHAR) STORED AS PARQUET LOCATION '{0}/deep/t';
         INSERT INTO t VALUES (1, '../x'), (2, 'a/b'), (3, NULL), (4, '__HIVE_DEFAULT_PARTITION__'), (5, '50%=é'), (6, '..'), (7, 'NULL');
         CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/deep/t')");
  for (const fs::path& file : filesUnder(outside.path()))
    EXPECT_EQ(file.parent_path().parent_path(), pathOf("deep/t"));
  const Lines expected{"1|../x",  "2|a/b", "3|NULL", "4|__HIVE_DEFAULT_PARTITION__",
                       "5|50%=é", "6|..",  "7|NULL"};
  EXPECT_EQ(rows("SELECT * FROM t ORDER BY k"), expected);
  EXPECT_EQ(rows("SELECT * FROM e ORDER BY k"), expected);
  EXPECT_EQ(duck("SELECT k, p FROM '{0}/deep/t/*/*.parquet' ORDER BY k"), expected);
  EXPECT_THAT(rows("SELECT k FROM e WHERE p IS NULL"), ElementsAre("3"));
  EXPECT_SQL_ERROR(9002, conn.execute("INSERT INTO t VALUES (8, 'a'), (9, RPAD('z', 300, 'z'))"));
  EXPECT_EQ(filesUnder(outside.path()).size(), expected.size());
}

TEST_F(ParquetTables, AnExternalTableFollowsItsFolderAndPassesOverMarkers) {
  duck(
      "COPY (SELECT i, 2020 + i % 2 y, DATE '2024-01-01' + (i % 3)::INT d FROM range(12) t (i)) TO "
      "'{0}/e' (FORMAT parquet, PARTITION_BY (y, d))");
  fs::create_directories(pathOf("e/_temporary/0"));
  for (const char* marker :
       {"e/_SUCCESS", "e/y=2020/.data.crc", "e/_temporary/0/part", "e/y=2021_$folder$"})
    outside.write(marker, "x");
  run("CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/e'; COMPUTE STATS e");
  EXPECT_THAT(typesOf("E"), ElementsAre("I|BIGINT", "Y|BIGINT", "D|DATE"));
  const std::string sql = "SELECT SUM(i) FROM e WHERE d = DATE '2024-01-02'";
  EXPECT_THAT(rows(sql), ElementsAre("22"));
  EXPECT_THAT(planOf(conn, sql), HasSubstr("PARTITIONS 2 OF 6"));
  fs::remove_all(pathOf("e/y=2020"));
  EXPECT_THAT(rows(sql), ElementsAre("8"));
  EXPECT_SQL_ERROR(505, conn.execute("INSERT INTO e VALUES (1, 1, NULL)"));
  EXPECT_SQL_ERROR(505, conn.execute("TRUNCATE TABLE e"));
}

TEST_F(ParquetTables, AFileThatDoesNotSuitAnExternalTableIsNamed) {
  fs::create_directories(pathOf("e"));
  duck("COPY (SELECT 1 k, 'a' v) TO '{0}/e/good.parquet'");
  run("CREATE EXTERNAL TABLE e (k SMALLINT, v VARCHAR) STORED AS PARQUET LOCATION '{0}/e'");
  EXPECT_THAT(rows("SELECT * FROM e"), ElementsAre("1|a"));
  const std::string bad = pathOf("e/other.parquet");
  for (const char* query : {"SELECT 1 k", "SELECT 'a' k, 'a' v", "SELECT 70000 k, 'a' v",
                            "SELECT 1 k, '\\xFF'::BLOB v"}) {
    duckDb(fmt::format("COPY ({}) TO '{}'", query, bad));
    EXPECT_SQL_ERROR_SAYS(bad, rows("SELECT * FROM e")) << query;
  }
  for (const std::uintmax_t size : {fs::file_size(bad) - 1, std::uintmax_t{0}}) {
    fs::resize_file(bad, size);
    EXPECT_SQL_ERROR_SAYS(bad, rows("SELECT COUNT(*) FROM e"));
  }
  fs::remove_all(pathOf("e"));
  EXPECT_SQL_ERROR_SAYS(pathOf("e"), rows("SELECT COUNT(*) FROM e"));
}

TEST_F(ParquetTables, FilesComeWithTheirCommitAndGoWithTheirPartition) {
  run("CREATE TABLE t (k INTEGER) PARTITIONED BY (p INTEGER) STORED AS PARQUET; CREATE TABLE hot "
      "(k INTEGER PRIMARY KEY)");
  conn.setAutoCommit(false);
  conn.setTransactionIsolation(Isolation::RepeatableRead);
  conn.execute("INSERT INTO t VALUES (1, 1), (2, 2)");
  EXPECT_THAT(rows("SELECT k FROM t WHERE p = 2"), ElementsAre("2"));
  conn.execute("UPSERT INTO hot VALUES (1)");
  database.connect({{"AutoCommit", "true"}}).execute("INSERT INTO hot VALUES (1)");
  EXPECT_SQL_ERROR(523, conn.commit());
  EXPECT_THAT(ownFiles(), IsEmpty());

  given("INSERT INTO t VALUES (1, 1), (2, 2)");
  reopen();
  given("INSERT INTO t VALUES (3, 1)");
  EXPECT_THAT(rows("SELECT k FROM t ORDER BY k"), ElementsAre("1", "2", "3"));
  given("ALTER TABLE t DROP PARTITION (p = 1)");
  EXPECT_EQ(ownFiles().size(), 1);
  given("TRUNCATE TABLE t");
  EXPECT_THAT(ownFiles(), IsEmpty());
}

TEST_F(ParquetTables, ALargeInsertGoesAsABulkCommit) {
  reopen({{"MemoryLimit", "8MB"}});
  givenNumbers(1000);
  run(R"(CREATE TABLE t (a INTEGER, s VARCHAR) PARTITIONED BY (p INTEGER) STORED AS PARQUET;
         INSERT INTO t PARTITION (p) SELECT x.n, LPAD(y.n || '', 100), y.n % 3 FROM numbers x, numbers y WHERE y.n <= 100)");
  EXPECT_THAT(rows("SELECT COUNT(*), SUM(a), COUNT(DISTINCT s) FROM t WHERE p < 5"),
              ElementsAre("100000|50050000|100"));
}

TEST_F(ParquetTables, TakeOnlyAFolderOfTheirOwn) {
  outside.write("notes.txt", "mine");
  EXPECT_SQL_ERROR_SAYS("EXTERNAL",
                        run("CREATE TABLE t (k INTEGER) STORED AS PARQUET LOCATION '{0}'"));
  run("CREATE TABLE t (k INTEGER) STORED AS PARQUET LOCATION '{0}/t'; INSERT INTO t VALUES (1)");
  EXPECT_SQL_ERROR(1010, run("CREATE TABLE u (k INTEGER) STORED AS PARQUET LOCATION '{0}/t/u'"));
  outside.write("t/notes.txt", "mine");
  run("DROP TABLE t");
  EXPECT_THAT(filesUnder(outside.path(), ""),
              ElementsAre(pathOf("notes.txt"), pathOf("t/notes.txt")));
}

}  // namespace
}  // namespace bennu::test
