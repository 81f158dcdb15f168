// Tests files that could be misread without an error: those in tests/files, and others of their
// kinds.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <filesystem>

#include "extensions/arrow/files_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class MisreadFiles : public FilesTest {
 protected:
  static std::string sample(std::string_view name) { return fs::path(BENNU_FILES) / name; }

  std::string file(std::string_view content) { return outside.write("in.csv", content); }

  Lines loaded(std::string_view columns, const std::string& path, std::string_view options = "",
               std::string_view list = "") {
    given(fmt::format("DROP TABLE IF EXISTS t; CREATE TABLE t ({})", columns));
    statement.execute(fmt::format("COPY t {} FROM '{}' {}", list, path, options));
    return rows("SELECT * FROM t");
  }

  Lines external(const std::string& path, std::string_view columns = "") {
    given(fmt::format(
        "DROP TABLE IF EXISTS e; CREATE EXTERNAL TABLE e {} STORED AS PARQUET LOCATION '{}'",
        columns, path));
    return rows("SELECT * FROM e");
  }

  void write(std::string_view name, std::string_view query) {
    fs::create_directories(fs::path(pathOf(name)).parent_path());
    duckDb(fmt::format("COPY ({}) TO '{}'", query, pathOf(name)));
  }

  static constexpr std::string_view people = "id INTEGER, name VARCHAR";
  const Lines annAndBo{"1|Ann", "2|Bo"};
  Statement statement = conn.createStatement();
};

TEST_F(MisreadFiles, ADecimalCommaIsNoDelimiter) {
  const std::string columns = "n VARCHAR, p DECIMAL(8, 2)";
  EXPECT_SQL_ERROR_SAYS("decimal comma", loaded(columns, sample("semicolon_comma.csv")));
  EXPECT_THAT(loaded(columns, sample("semicolon_comma.csv"), "(DECIMAL_SEPARATOR ',')"),
              ElementsAre("Tea|3.50", "Milk|1.25"));
  for (const char* content : {"Tea\t3,50\n", "Tea|1.234,50\n", "Tea;3,50\nMilk;1\n", "3;1,5\n"})
    EXPECT_SQL_ERROR_SAYS("decimal comma", loaded(columns, file(content))) << content;
  EXPECT_THAT(loaded(columns, file("Tea;green,3.50\n")), ElementsAre("Tea;green|3.50"));
}

TEST_F(MisreadFiles, DigitsAfterTheSecondsAreAFraction) {
  EXPECT_THAT(
      loaded("t TIMESTAMP", sample("fraction.csv"), "(DATEFORMAT 'dd/MM/yyyy HH:mm:ss.SSS')"),
      ElementsAre("2024-03-01 10:20:30.500", "2024-03-01 10:20:30.250", "2024-03-01 10:20:30.125"));
}

TEST_F(MisreadFiles, AColumnHasOneOrderOfDayAndMonth) {
  EXPECT_SQL_ERROR_SAYS("DATEFORMAT", loaded("d DATE", sample("both_orders.csv")));
  std::string far = "25/03/2024\n";
  for (int i = 0; i < 100'000; ++i) far += "2024-01-01\n";
  EXPECT_SQL_ERROR_SAYS("DATEFORMAT",
                        loaded("d DATE", file(far + "03/26/2024\n"), "(SKIP_BAD_ROWS)"));
}

TEST_F(MisreadFiles, SpacesAroundQuotesAreNotData) {
  EXPECT_EQ(loaded(people, sample("space_quote.csv")), annAndBo);
  for (const char* content : {"1, \"Ann\"\n2,\"Bo\"  \n", "id, name\n1, Ann\n2, Bo\n",
                              "\"id\"; \"name\"\r\n \"1\" ; \"Ann\"\r\n2; \"Bo\""})
    EXPECT_EQ(loaded(people, file(content)), annAndBo) << content;
  EXPECT_THAT(loaded(people, file("1,\"a, \"\"b\"\" ,c\"\n2, \"x\" y\n")),
              ElementsAre("1|a, \"b\" ,c", "2| \"x\" y"));
  std::string content;
  for (int id = 0; id < 80'000; ++id) content += fmt::format("{}, \"a,\nb\"\n", id);
  (void)loaded(people, file(content));
  EXPECT_THAT(rows("SELECT name, COUNT(*) FROM t GROUP BY name"), ElementsAre("a,\nb|80000"));
}

TEST_F(MisreadFiles, AStrayQuoteCostsOneRow) {
  EXPECT_THAT(loaded(people, sample("stray_quote.csv"), "(SKIP_BAD_ROWS)"),
              ElementsAre("2|Bo", "3|Cy", "4|Di"));
  EXPECT_THAT(statement.getWarnings(), ElementsAre(HasSubstr("line 2")));
  EXPECT_EQ(loaded(people, file("0,\"Al\n1,Ann\n2,Bo\n"), "(SKIP_BAD_ROWS)"), annAndBo);
}

TEST_F(MisreadFiles, RowNumbersAndATrailingDelimiterAreNotData) {
  for (const char* name : {"pandas_index.csv", "trailing_bar.tbl"})
    EXPECT_EQ(loaded(people, sample(name)), annAndBo);
  for (const char* content : {"\"\",\"id\",\"name\"\n\"7\",1,\"Ann\"\n\"3\",2,\"Bo\"\n",
                              "id,name\n1,Ann,\n2,Bo,\n", "id,name,\n1,Ann\n2,Bo\n"})
    EXPECT_EQ(loaded(people, file(content)), annAndBo) << content;
  for (const char* content :
       {",name\n17,Ann\n", ",id,name\nx,1,Ann\n", "1,Ann\n2,Bo,\n", "1|Ann|\n2|Bo|Ek\n"})
    EXPECT_ANY_SQL_ERROR(loaded(people, file(content))) << content;
}

TEST_F(MisreadFiles, CommentsNeedTheirOption) {
  const std::string path = file("# made today\nid,name\n1,Ann\n# more\n#3,Cy\n2,Bo\n");
  EXPECT_SQL_ERROR_SAYS("COMMENT '#'", loaded(people, path));
  EXPECT_EQ(loaded(people, path, "(COMMENT '#')"), annAndBo);
}

TEST_F(MisreadFiles, AColumnListPicksFromAHeader) {
  EXPECT_THAT(loaded(people, sample("extra_column.csv"), "", "(id, name)"), ElementsAre("1|Ann"));
  EXPECT_THAT(loaded(people, file("a,b,name,c\nw,x,Ann,z\n"), "", "(name)"),
              ElementsAre("NULL|Ann"));
  EXPECT_SQL_ERROR_SAYS("remark", loaded(people, sample("extra_column.csv")));
}

TEST_F(MisreadFiles, AHeaderIsNeverARow) {
  const std::string columns = "code VARCHAR, name VARCHAR, city VARCHAR";
  EXPECT_SQL_ERROR_SAYS("HEADER TRUE", loaded(columns, sample("other_header.csv")));
  EXPECT_THAT(loaded(columns, sample("other_header.csv"), "(HEADER TRUE)"),
              ElementsAre("A1|Ann|Ayr"));
  for (const char* content :
       {"Kürzel;Person;Ort\nA1;Ann;Ayr\n", "item code,full name,town\nAB,Ann,Ayr\n"})
    EXPECT_SQL_ERROR_SAYS("HEADER TRUE", loaded(columns, file(content))) << content;
  EXPECT_EQ(loaded(columns, file("AB,Ann,Mexico City\nCD,Bo,Ayr\n")).size(), 2);
}

TEST_F(MisreadFiles, NumbersInAnArrayKeepTheirDigits) {
  EXPECT_THAT(loaded("d DECIMAL(18, 2) ARRAY, s VARCHAR ARRAY",
                     file("[1234567890123456.78];[1.10, 1e2, \"a\", null]\n")),
              ElementsAre("[1234567890123456.78]|['1.10', '1e2', 'a', NULL]"));
}

TEST_F(MisreadFiles, TextMayStartLikeParquet) {
  EXPECT_THAT(loaded("a VARCHAR, n INTEGER", file("PAR1,1\n")), ElementsAre("PAR1|1"));
  EXPECT_SQL_ERROR_SAYS("is Parquet",
                        loaded("a VARCHAR", sample("allnull/a.parquet"), "(FORMAT CSV)"));
}

TEST_F(MisreadFiles, AGlobFailsAtAFolderThatItCannotOpen) {
  fs::create_directories(pathOf("in/a"));
  outside.write("in/a/x.csv", "1,Ann\n2,Bo\n");
  outside.write("in/notes", "");
  EXPECT_EQ(loaded(people, pathOf("in/*/x.csv")), annAndBo);
  fs::create_directory_symlink("b", pathOf("in/b"));
  for (const char* pattern : {"in/*/x.csv", "in/*/*.csv"})
    EXPECT_SQL_ERROR_SAYS(pathOf("in/b"), loaded(people, pathOf(pattern)));
}

TEST_F(MisreadFiles, APartitionsFolderGivesItsValue) {
  EXPECT_THAT(loaded("m INTEGER, v BIGINT", sample("sales/m=10")), ElementsAre("10|3"));
}

TEST_F(MisreadFiles, AFileMayHaveFewerBytesThanRows) {
  EXPECT_EQ(external(sample("compact")).size(), 20'000);
}

TEST_F(MisreadFiles, AColumnOfARowGroupMayBeOfAnySize) {
  const std::string query = "SELECT MAX(LOWER(s)) FROM ";
  write("large.parquet", "SELECT sha256(i::VARCHAR) s FROM range(120000) t (i)");
  EXPECT_EQ(external(pathOf("large.parquet")).size(), 120'000);
  EXPECT_EQ(rows(query + "e"), duckDb(query + "'" + pathOf("large.parquet") + "'"));
}

TEST_F(MisreadFiles, AColumnTakesTheWidestTypeOfAllFiles) {
  EXPECT_THAT(external(sample("scales")), ElementsAre("1.5000", "0.0049"));
  EXPECT_THAT(external(sample("widths")), ElementsAre("1.5", "123456789.125"));
  write("e/a.parquet", "SELECT 1::TINYINT n, DATE '2024-03-01' t, [1] a, 1.5 d");
  write("e/b.parquet",
        "SELECT 5000000000 n, TIMESTAMP '2024-03-01 00:00:00.000001' t, [0.25] a, 2 d");
  EXPECT_THAT(external(pathOf("e")),
              ElementsAre("1|2024-03-01 00:00:00.000|[1.00]|1.5",
                          "5000000000|2024-03-01 00:00:00.000001000|[0.25]|2.0"));
  write("e/c.parquet", "SELECT 1 n, DATE '2024-03-01' t, [1] a, 0.0049 d FROM range(2)");
  EXPECT_SQL_ERROR_SAYS("would round", rows("SELECT COUNT(*) FROM e WHERE d > 0 AND d < 1"));
}

TEST_F(MisreadFiles, TheNullTypeFitsAnyColumn) {
  EXPECT_THAT(external(sample("allnull"), "(a BIGINT, s VARCHAR)"), ElementsAre("1|NULL"));
  EXPECT_THAT(rows("CHECK TABLE e"), testing::IsEmpty());
  EXPECT_THAT(loaded("a BIGINT, s DATE DEFAULT '2024-03-01'", sample("allnull")),
              ElementsAre("1|NULL"));
}

TEST_F(MisreadFiles, NestedValuesAreJson) {
  EXPECT_THAT(external(sample("nested")), ElementsAre(R"({"x":1})"));
  write(
      "n.parquet",
      R"(SELECT {'s': 'é"', 'd': 1.50, 'f': 'nan'::DOUBLE, 't': TIMESTAMP '2024-03-01 10:20:30.5', 'day': DATE '2024-03-01', 'b': 'a'::BLOB, 'n': NULL::INT} s,
      MAP {1: [true]} m, [[1, NULL], NULL, []] l, NULL::STRUCT(a INT) z)");
  EXPECT_THAT(
      external(pathOf("n.parquet")),
      ElementsAre(
          R"({"s":"é\"","d":1.50,"f":"NaN","t":"2024-03-01T10:20:30.5Z","day":"2024-03-01","b":"YQ==","n":null})"
          R"(|{"1":[true]}|[[1,null],null,[]]|NULL)"));
  write("many.parquet", "SELECT i, {'i': i} s FROM range(10000) t (i)");
  (void)external(pathOf("many.parquet"));
  EXPECT_THAT(rows("SELECT COUNT(*) FROM e WHERE JSON_VALUE(s, '$.i') = CAST(i AS VARCHAR)"),
              ElementsAre("10000"));
}

TEST_F(MisreadFiles, AFolderWhoseLiveFilesAreInALogIsRefused) {
  write("lake/data/p=1/a.parquet", "SELECT 1 id");
  for (const char* log : {"lake/_delta_log", "lake/_spark_metadata", "lake/metadata"}) {
    EXPECT_THAT(external(pathOf("lake")), ElementsAre("1|1"));
    fs::create_directory(pathOf(log));
    outside.write(std::string(log) + "/v1.metadata.json", "{}");
    EXPECT_SQL_ERROR(9001, rows("SELECT * FROM e"));
    for (const char* folder : {"", "lake", "lake/data", "lake/data/p=1"})
      EXPECT_SQL_ERROR(9001, external(pathOf(folder))) << folder;
    EXPECT_SQL_ERROR(9001, loaded("id INTEGER", pathOf("lake/data/*/*.parquet")));
    fs::remove_all(pathOf(log));
  }
}

TEST_F(MisreadFiles, AFileThatIsReplacedDuringAQueryIsAnError) {
  for (const int value : {1, 2})
    duckDb(fmt::format(
        "COPY (SELECT {} v FROM range(200000)) TO '{}' (FORMAT parquet, ROW_GROUP_SIZE 2048)",
        value, pathOf(std::to_string(value))));
  ASSERT_EQ(fs::file_size(pathOf("1")), fs::file_size(pathOf("2")));
  run("CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/1'");
  ResultSet values = statement.executeQuery("SELECT /*+ SERIAL */ v FROM e");
  ASSERT_TRUE(values.next());
  fs::rename(pathOf("2"), pathOf("1"));
  EXPECT_SQL_ERROR_SAYS("changed", rowsOf(values));
}

}  // namespace
}  // namespace bennu::test
