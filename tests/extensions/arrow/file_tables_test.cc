// Tests paths in FROM, JSON lines, Arrow's IPC files, DESCRIBE and SUMMARIZE.
#include "extensions/arrow/files_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PathInFrom : public FilesTest {
 protected:
  // Writes a file, and returns its path as a literal.
  std::string file(std::string_view name, std::string_view content) {
    return fmt::format("'{}'", outside.write(name, content));
  }

  Lines typesOf(const std::string& source) {
    return columnsOf(conn.createStatement().executeQuery("DESCRIBE " + source), {"COLUMN_TYPE"});
  }

  // Returns the type and the values of a column of a CSV file.
  Lines guess(const Lines& values) {
    std::string content = "k,v\n";
    for (const std::string& value : values) content += "1," + value + '\n';
    const std::string path = file("guess.csv", content);
    Lines found = rows("SELECT v FROM " + path);
    found.insert(found.begin(), typesOf(path).at(1));
    return found;
  }
};

TEST_F(PathInFrom, GivesEachColumnATypeThatLosesNothing) {
  EXPECT_THAT(guess({"1", "", "-2"}), ElementsAre("BIGINT", "1", "NULL", "-2"));
  EXPECT_THAT(guess({"1", "0.25"}), ElementsAre("DECIMAL(18, 2)", "1.00", "0.25"));
  EXPECT_THAT(guess({"1e30", "2"}), ElementsAre("DOUBLE", "1e+30", "2.0"));
  EXPECT_THAT(guess({"12", "007"}), ElementsAre("VARCHAR", "12", "007"));
  EXPECT_THAT(guess({"+441234", "1"}), ElementsAre("VARCHAR", "+441234", "1"));
  EXPECT_THAT(guess({"89014103211118510720"}), ElementsAre("VARCHAR", "89014103211118510720"));
  EXPECT_THAT(guess({"TRUE", "false"}), ElementsAre("BOOLEAN", "true", "false"));
  EXPECT_THAT(guess({"25/03/2024", "01/04/2024"}),
              ElementsAre("LOCAL_DATE", "2024-03-25", "2024-04-01"));
  EXPECT_THAT(guess({"2024-03-01T10:00:00+01:00"}),
              ElementsAre("TIMESTAMP", "2024-03-01 09:00:00.000"));
  EXPECT_THAT(guess({"2024-02-30", "2024-03-01"}),
              ElementsAre("VARCHAR", "2024-02-30", "2024-03-01"));
  EXPECT_SQL_ERROR_SAYS("DATEFORMAT", guess({"01/02/2024"}));
}

TEST_F(PathInFrom, LooksAtEveryRowOfEveryFile) {
  std::string content = "id,code\n";
  for (int id = 0; id < 400'000; ++id) content += fmt::format("{0},{0}\n", id);
  file("a.csv", content);
  file("b.csv", content + "0.5,A7\n");
  const std::string all = fmt::format("'{}'", pathOf("*.csv"));
  EXPECT_THAT(typesOf(all), ElementsAre("DECIMAL(18, 1)", "VARCHAR"));
  EXPECT_THAT(rows("SELECT COUNT(*), MAX(code) FROM " + all), ElementsAre("800001|A7"));
  file("c.csv", "other,columns\n1,2\n");
  EXPECT_SQL_ERROR_SAYS("c.csv", rows("SELECT * FROM " + all));
}

TEST_F(PathInFrom, MakesATableWhoseNamesWorkUnquotedInBothDialects) {
  const std::string path = file("visits.csv", "siteId,Full Name,,HITS,hits\na,Ann,x,1,2\n");
  conn.execute("CREATE TABLE visit AS SELECT * FROM " + path);
  EXPECT_THAT(rows("SELECT siteid, \"Full Name\", column3, Hits, hits_2 FROM visit"),
              ElementsAre("a|Ann|x|1|2"));
  Connection postgres = database.connect({{"Dialect", "postgres"}});
  EXPECT_THAT(rowsOf(postgres, "SELECT v.SITEID, f.hits FROM visit v, " + path + " f"),
              ElementsAre("a|1"));
}

TEST_F(PathInFrom, SeesAFileAsItIsAtEachExecution) {
  PreparedStatement query = conn.prepareStatement("SELECT v FROM " + file("v.csv", "k,v\na,1\n"));
  EXPECT_THAT(rowsOf(query.executeQuery()), ElementsAre("1"));
  file("v.csv", "v,k\none,a\n");
  EXPECT_THAT(rowsOf(query.executeQuery()), ElementsAre("one"));
}

TEST_F(PathInFrom, WidensTheTypesOfParquetFiles) {
  EXPECT_THAT(rows("SELECT * FROM '" BENNU_FILES "/scales/*.parquet'"),
              ElementsAre("1.5000", "0.0049"));
  EXPECT_THAT(rows("SELECT * FROM '" BENNU_FILES "/widths'"), ElementsAre("1.5", "123456789.125"));
  EXPECT_THAT(rows("SELECT m, v FROM '" BENNU_FILES "/sales/*/*'"), ElementsAre("10|3", "11|4"));
}

TEST_F(PathInFrom, IsRefusedWithoutPrivilegeWhereverItStands) {
  const std::string path = file("secret.csv", "k,v\na,1\n");
  conn.execute("CREATE TABLE t AS SELECT * FROM " + path);
  Connection guest = database.connect({{"Privileged", "false"}});
  for (const char* sql :
       {"SELECT * FROM {}", "DESCRIBE {}", "SUMMARIZE {}", "EXPLAIN SELECT * FROM {}",
        "WITH f AS (SELECT * FROM {}) SELECT * FROM f", "CREATE TABLE u AS SELECT * FROM {}",
        "DELETE FROM t WHERE v IN (SELECT v FROM {})"})
    EXPECT_SQL_ERROR(9009, guest.createStatement().execute(fmt::format(fmt::runtime(sql), path)))
        << sql;
  EXPECT_SQL_ERROR(9009, guest.createStatement().execute("SELECT * FROM '/no/such/file.csv'"));
  EXPECT_SQL_ERROR(9001, conn.execute("CREATE VIEW w AS SELECT * FROM " + path));
}

TEST_F(PathInFrom, ReadsJsonLinesWhoseKeysDiffer) {
  const std::string path =
      file("events.jsonl",
           "{\"id\": 9007199254740993, \"tags\": [\"a\"], \"zip\": \"007\"}\r\n\n"
           "{\"at\": {\"x\": 1}, \"id\": 2, \"zip\": null}");
  EXPECT_THAT(typesOf(path), ElementsAre("BIGINT", "VARCHAR ARRAY", "VARCHAR", "JSON"));
  EXPECT_THAT(rows("SELECT id, tags[1], zip, JSON_VALUE(\"AT\", '$.x') FROM " + path),
              ElementsAre("9007199254740993|a|007|NULL", "2|NULL|NULL|1"));
  EXPECT_SQL_ERROR_SAYS("line 2", rows("SELECT * FROM " + file("cut.jsonl", "{\"a\":1}\n{\"a\":")));
}

TEST_F(PathInFrom, RoundTripsEveryTypeThroughJsonLinesAndArrow) {
  run("CREATE TABLE t (k INTEGER PRIMARY KEY, a TIMESTAMP, b VARBINARY, c DOUBLE, d JSON, e "
      "INTEGER "
      "ARRAY, f DATE, g DECIMAL(30, 10), h VARCHAR, i BOOLEAN); UPSERT INTO t (k) VALUES (0); "
      "UPSERT "
      "INTO t VALUES (1, '2024-02-29 23:59:59.123456789', x'00ff', CAST('NaN' AS DOUBLE), "
      "'{{\"a\":1}}', ARRAY[1, NULL], '1066-10-14 10:00:00.123', 12345678901234567890.0123456789, "
      "'\"é\"\n', TRUE)");
  const Lines before = rows("SELECT * FROM t");
  for (const std::string name : {"t.jsonl", "t.jsonl.gz", "t.arrow"}) {
    given(fmt::format("COPY t TO '{0}'; DELETE FROM t; COPY t FROM '{0}'", pathOf(name)));
    EXPECT_EQ(rows("SELECT * FROM t"), before) << name;
  }
  EXPECT_THAT(duckDb("SELECT b, i FROM '" + pathOf("t.jsonl") + "' WHERE k = 1"),
              ElementsAre(HasSubstr("|true")));
  std::filesystem::resize_file(pathOf("t.arrow"),
                               std::filesystem::file_size(pathOf("t.arrow")) / 2);
  EXPECT_SQL_ERROR_SAYS("t.arrow", run("COPY t FROM '{0}/t.arrow'"));
}

TEST_F(PathInFrom, IsDescribedAndSummarizedLikeATableOrAQuery) {
  const std::string path = file("v.csv", "name,n\nAnn,1\nBo,\nAnn,3\n");
  conn.execute("CREATE TABLE t AS SELECT * FROM " + path);
  for (const std::string& source : Lines{path, "t", "SELECT * FROM t"}) {
    EXPECT_THAT(rows("DESCRIBE " + source), ElementsAre("NAME|VARCHAR|true", "N|BIGINT|true"));
    EXPECT_THAT(rows("SUMMARIZE " + source),
                ElementsAre("NAME|VARCHAR|3|0|2|Ann|Bo|NULL|NULL",
                            "N|BIGINT|3|1|2|1|3|2.0|1.4142135623730951"));
  }
}

}  // namespace
}  // namespace bennu::test
