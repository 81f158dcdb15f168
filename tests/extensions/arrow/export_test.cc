// Tests COPY TO.
#include "extensions/arrow/files_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class Export : public FilesTest {
 protected:
  std::string textOf(std::string_view query, std::string_view options = "") {
    std::string text;
    Statement statement = conn.createStatement();
    statement.setCopyOutput([&](std::string_view bytes) { text += bytes; });
    statement.executeUpdate(fmt::format("COPY ({}) TO STDOUT {}", query, options));
    return text;
  }
};

TEST_F(Export, ReadsBackAsTheSameValues) {
  const std::string columns =
      "(s VARCHAR, n BIGINT, d DECIMAL(20, 3), f FLOAT, x DOUBLE, b BOOLEAN, t TIMESTAMP, v "
      "VARBINARY, j JSON, a VARCHAR[], da DECIMAL[], fa DOUBLE[])";
  given("CREATE TABLE t " + columns + "; CREATE TABLE again " + columns + R"(;
    INSERT INTO t VALUES ('a,"b";\t\n首页\\', -9223372036854775807, -0.001, 0.1, 1e-300, TRUE, '0001-01-01 00:00:00.000001', x'00ff2c',
      '{"k": [1, "x"]}', ARRAY['a:b', NULL, '', '"'], ARRAY[12345678901234567890.5], ARRAY[0.1e0, CAST('NaN' AS DOUBLE)]);
    INSERT INTO t (s, x, v, a) VALUES ('', CAST('-Infinity' AS DOUBLE), x'', ARRAY[]);
    INSERT INTO t (s) VALUES (NULL), ('\\N'), (' '), (''), ('NA'), ('s'), ('\\.'))");
  const std::string sql = "SELECT s IS NULL, v IS NULL, * FROM ";
  const std::vector<std::pair<std::string, std::string>> forms{
      {"t.csv", ""},
      {"t.tsv", ""},
      {"t.csv.gz", ""},
      {"t.parquet", ""},
      {"t.txt", "(FORMAT TEXT)"},
      {"t.csv",
       "(DELIMITER ';', DECIMAL_SEPARATOR ',', NULL 'NA', HEADER FALSE, ENCODING 'GB18030', "
       "BINARY_ENCODING HEX, QUOTE '''', ESCAPE '\\\\')"}};
  for (const auto& [name, options] : forms) {
    SCOPED_TRACE(name + options);
    EXPECT_EQ(conn.execute("COPY t TO ? " + options, pathOf(name)), 9);
    conn.execute("TRUNCATE TABLE again");
    conn.execute("COPY again FROM ? " + options, pathOf(name));
    EXPECT_EQ(rows(sql + "again"), rows(sql + "t"));
  }
}

TEST_F(Export, HasAHeaderAndKeepsNullApartFromEmptyText) {
  EXPECT_EQ(textOf("SELECT 1 k, '' a, NULL b, 'x,y' \"c\""), "K,A,B,c\n1,\"\",,\"x,y\"\n");
  EXPECT_EQ(textOf("SELECT DATE '2024-03-01' d", "WITH CSV DATEFORMAT 'dd.MM.yyyy'"),
            "D\n01.03.2024\n");
}

TEST_F(Export, GuardsFormulasAndLoadsThemBack) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, \"=s\" VARCHAR); CREATE TABLE again (k INTEGER "
      "PRIMARY KEY, \"=s\" VARCHAR)");
  const Lines guarded{"=1+1", "-SUM(A1)", "+1+1", "@SUM(A1)", "'=2", "''=2", "\t=1"};
  const Lines plain{"@ada", "+44 20", "-5.5", "-", "'quoted'", "'-5", "a=b"};
  std::string expected = "K,'=s\n";
  int key = 0;
  for (const Lines* texts : {&guarded, &plain}) {
    for (const std::string& text : *texts) {
      conn.execute("INSERT INTO t VALUES (?, ?)", --key, text);
      expected += fmt::format("{},{}{}\n", key, texts == &guarded ? "'" : "", text);
    }
  }
  EXPECT_EQ(textOf("SELECT * FROM t ORDER BY k DESC"), expected);
  run("COPY t TO '{0}/t.csv'; COPY again FROM '{0}/t.csv'");
  EXPECT_EQ(rows("SELECT * FROM again"), rows("SELECT * FROM t"));
  for (const char* options : {"(SPREADSHEET_SAFE FALSE)", "(POSTGRES)"})
    EXPECT_EQ(textOf("SELECT '=1' a", options), "A\n=1\n");
}

TEST_F(Export, ThatFailsLeavesWhatWasThere) {
  givenNumbers(10'000);
  outside.write("out.csv", "earlier");
  EXPECT_SQL_ERROR(202, run("COPY (SELECT 1 / (n - 9999) FROM numbers) TO '{0}/out.csv'"));
  EXPECT_SQL_ERROR(202, run("COPY (SELECT 1 / (n - 9999) FROM numbers) TO '{0}/out.parquet'"));
  EXPECT_SQL_ERROR(201, run("COPY (SELECT '首页') TO '{0}/out.csv' (ENCODING 'latin1')"));
  EXPECT_SQL_ERROR(101, run("COPY numbers TO '{0}/no/folder.csv'"));
  EXPECT_SQL_ERROR(101, conn.execute("COPY numbers TO ?", (directory.path() / "FORMAT").string()));
  EXPECT_THAT(filesUnder(outside.path(), ""), ElementsAre(pathOf("out.csv")));
  EXPECT_EQ(outside.read("out.csv"), "earlier");
}

TEST_F(Export, OfNoRowsIsAFileThatOthersRead) {
  run("COPY (SELECT 1 k, NULL n WHERE FALSE) TO '{0}/none.parquet'");
  EXPECT_THAT(duckDb(fmt::format("SELECT COUNT(k) FROM '{}'", pathOf("none.parquet"))),
              ElementsAre("0"));
}

}  // namespace
}  // namespace bennu::test
