// Tests COPY FROM on files as people really save them, and on malformed files.
#include "extensions/arrow/files_test.h"
#include "support/scan_counts.h"

namespace bennu::test {
namespace {

using namespace std::string_view_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Load : public FilesTest {
 protected:
  Load() {
    run("CREATE TABLE visit (id INTEGER PRIMARY KEY, full_name VARCHAR(20), seen DATE, price "
        "DECIMAL(7, 2), paid BOOLEAN)");
  }

  std::int64_t load(std::string_view content, std::string_view options = "",
                    std::string_view target = "visit") {
    return statement.executeUpdate(
        fmt::format("COPY {} FROM '{}' {}", target, outside.write("in.csv", content), options));
  }

  Lines loaded(std::string_view content, std::string_view options = "") {
    run("DELETE FROM visit");
    load(content, options);
    return rows("SELECT * FROM visit");
  }

  Statement statement = conn.createStatement();
  const Lines clean{"1|Zoë|2024-03-25 00:00:00.000|1234.50|true", "2|NULL|NULL|NULL|false"};
};

TEST_F(Load, PassesOverTheHeadersOfJoinedFilesUnlessTheyCouldBeData) {
  const std::string header = "id,full_name,seen,price,paid\n";
  for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
    EXPECT_EQ(
        loaded(fmt::format("{0}{1}1,Zoë,2024-03-25,1234.5,true\n{0}{1}2,,,,false\n", mark, header)),
        clean);
  }
  run("CREATE TABLE pair (name VARCHAR PRIMARY KEY, city VARCHAR)");
  constexpr std::string_view pairs = "name,city\nAda,London\nname,city\nname,Oslo\n";
  EXPECT_SQL_ERROR(201, load(pairs, "", "pair"));
  EXPECT_EQ(load(pairs, "(SKIP_BAD_ROWS TRUE)", "pair"), 2);
  EXPECT_EQ(load(pairs, "(HEADER FALSE, SKIP 1)", "pair"), 3);
}

TEST_F(Load, FindsTheEndsOfRowsAmongNulsAndQuotedLineBreaks) {
  std::string content;
  for (int id = 0; id < 60'000; ++id) content += fmt::format("{},\"two\nlines{}\"\n", id, '\0');
  EXPECT_EQ(load(content, "", "visit (id, full_name)"), 60'000);
}

TEST_F(Load, IntoAnEmptyTableLeavesItSealedAndWithGuideposts) {
  constexpr int count = 300'000;
  reopen({{"MemoryLimit", "512MB"}, {"Threads", "3"}});
  run("CREATE TABLE many (site INTEGER, k INTEGER, v INTEGER, PRIMARY KEY (site, k)) SALT_BUCKETS "
      "= 2, GUIDE_POSTS_WIDTH = 200000");
  std::string content;
  for (int k = 0; k < count; ++k) content += fmt::format("{},{},1\n", k % 3, k);
  conn.execute("COPY many FROM ?", outside.write("many.csv", content));

  const ScanCounts chunks = scanCountsOf(conn, "SELECT SUM(v) FROM many");
  EXPECT_EQ(chunks.fromRows, 0);
  EXPECT_EQ(chunks.fromSegments, 6);
  const std::string stats =
      "SELECT ROUND(SUM(guide_posts_row_count), -4), ROUND(COUNT(*), -1) FROM SYSTEM.STATS";
  const Lines surveyed = rows(stats);
  run("UPDATE STATISTICS many");
  EXPECT_EQ(surveyed, rows(stats));
}

TEST_F(Load, TakesFilesAsPeopleSaveThem) {
  const std::vector<std::pair<std::string_view, std::string_view>> forms{
      {"clean", "1,Zoë,2024-03-25,1234.5,true\n2,,,,false\n"},
      {"no last line break", "1,Zoë,2024-03-25,1234.5,true\n2,,,,false"},
      {"byte-order mark",
       "\xEF\xBB\xBFid,full_name,seen,price,paid\n1,Zoë,2024-03-25,1234.5,true\n2,,,,false\n"},
      {"CRLF", "1,Zoë,2024-03-25,1234.5,true\r\n2,,,,false\r\n"},
      {"CR", "1,Zoë,2024-03-25,1234.5,true\r2,,,,false\r"},
      {"semicolons", "1;Zoë;2024-03-25;1234.5;true\n2;;;;false\n"},
      {"tabs", "1\tZoë\t2024-03-25\t1234.5\ttrue\n2\t\t\t\tfalse\n"},
      {"header in another case and order",
       "Paid; Full Name ;\"ID\";price;SEEN\nT;Zoë;1;1234.5;2024-03-25\nF;;2;;\n"},
      {"title",
       "Visits, March 2024\nMade on "
       "2024-04-01,,,,\n\nid,full_name,seen,price,paid\n1,Zoë,2024-03-25,1234.5,true\n2,,,,"
       "false\n"},
      {"separator line",
       "sep=;\nid;full_name;seen;price;paid\n1;Zoë;2024-03-25;1234.5;true\n2;;;;false\n"},
      {"empty rows", "\n,,,,\n1,Zoë,2024-03-25,1234.5,true\n  \n\r\n,,\n2,,,,false\n,,,,\n\n"},
      {"empty columns",
       "id,full_name,seen,price,paid,,\n1,Zoë,2024-03-25,1234.5,true,,\n2,,,,false,,\n"},
      {"spaces", " +1 ,Zoë, 2024-03-25 ,  1234.50 , yes \n2.0,, ,\"\",NO\n"},
      {"all quoted",
       "\"1\",\"Zoë\",\"2024-03-25\",\"1234.5\",\"1\"\n\"\",\"\",\"\",\"\",\"\"\n\"2\",,\"\",\"\","
       "\"0\"\n"},
      {"UTF-16 with its mark",
       "\xFF\xFE"
       "1\0\t\0Z\0o\0\xEB\0\t\0"
       "2\0"
       "0\0"
       "2\0"
       "4\0"
       "0\0"
       "3\0"
       "2\0"
       "5\0\t\0"
       "1\0"
       "2\0"
       "3\0"
       "4\0.\0"
       "5\0\t\0y\0\n\0"
       "2\0\t\0\t\0\t\0\t\0n\0"sv},
  };
  for (const auto& [form, content] : forms)
    EXPECT_NO_THROW(EXPECT_EQ(loaded(content), clean) << form) << form;
}

TEST_F(Load, TakesTheUnambiguousSpellingsOfDates) {
  for (const char* day :
       {"2024/3/25", "2024.03.25", "25/03/2024", "3/25/2024", "25.03.2024", "25-Mar-2024",
        "Mon, 25 March 2024", "March 25th, 2024", "20240325", "2024年3月25日",
        "2024-03-25T00:00:00Z", "3/25/2024 12:00 AM", "2024/03/25 08:00:00 +08:00"}) {
    EXPECT_EQ(loaded(fmt::format("1,Zoë,\"{}\",1234.5,true\n2,,,,false\n", day)), clean) << day;
  }
  for (const char* day :
       {"2024", "25/03/24", "2024-02-30", "13/13/2024", "25 Mars 2024", "2024-03-255"})
    EXPECT_SQL_ERROR(201, load(fmt::format("1,a,{},1,true\n", day))) << day;
}

TEST_F(Load, NamesTheOptionThatSettlesAnAmbiguousFile) {
  EXPECT_SQL_ERROR_SAYS("DATEFORMAT", load("1,a,03/04/2024,1,true\n"));
  EXPECT_THAT(
      loaded("1,a,03/04/2024,1,true\n2,a,05/04/2024 10:30,1,true\n", "(DATEFORMAT 'dd/MM/yyyy')"),
      ElementsAre(HasSubstr("2024-04-03"), HasSubstr("2024-04-05 10:30")));
  EXPECT_SQL_ERROR(201, load("1,a,25/04/2024,1,true\n", "(DATEFORMAT 'MM/dd/yyyy')"));

  EXPECT_SQL_ERROR_SAYS("DECIMAL_SEPARATOR", load("1;Zoë;2024-03-25;1234,5;true\n"));
  EXPECT_SQL_ERROR_SAYS("THOUSANDS", load("1.000,a,,,true\n"));
  EXPECT_EQ(loaded("1;Zoë;2024-03-25;1.234,5;true\n2;;;;false\n",
                   "(DECIMAL_SEPARATOR ',', THOUSANDS '.')"),
            clean);
  EXPECT_SQL_ERROR(201, load("1;a;;1.5;true\n", "(DECIMAL_SEPARATOR ',', THOUSANDS '.')"));

  const std::string_view latin = "1,Zo\xEB,2024-03-25,1234.5,true\n2,NA,NA,NA,false\n";
  EXPECT_SQL_ERROR_SAYS("ENCODING", load(latin));
  EXPECT_SQL_ERROR_SAYS("NULL", load("1,a,,NA,true\n"));
  EXPECT_EQ(loaded(latin, "(ENCODING 'latin1', NULL 'NA')"), clean);

  EXPECT_SQL_ERROR_SAYS("SKIP", load("Visits\n1,Zoë,2024-03-25,1234.5,true\n"));
  EXPECT_EQ(loaded("Visits\n1,Zoë,2024-03-25,1234.5,true\n2,,,,false\n", "(SKIP 1)"), clean);

  run("CREATE TABLE words (a VARCHAR PRIMARY KEY, word VARCHAR)");
  EXPECT_SQL_ERROR_SAYS("DELIMITER", load("x,y;z\n", "", "words"));
  EXPECT_SQL_ERROR_SAYS("Did you mean WORD?", load("a,wrod\nx,y\n", "", "words"));
  EXPECT_EQ(load("a,word\nx,y\n", "(HEADER FALSE)", "words"), 2);
}

TEST_F(Load, KeepsTextAsItIs) {
  load("full_name,id\n\"a,\"\"b\"\"\r\nc\",1\n\"\",2\n,3\n x ,4\n'); DROP--,5\nid,6\n");
  EXPECT_THAT(rows("SELECT '<' || full_name || '>' FROM visit WHERE full_name IS NOT NULL"),
              ElementsAre("<a,\"b\"\r\nc>", "<>", "< x >", "<'); DROP-->", "<id>"));
}

TEST_F(Load, GoesByPlaceWhenColumnsAreListed) {
  EXPECT_EQ(load("true,1\n", "", "visit (paid, id)"), 1);
  EXPECT_EQ(load("Bezahlt,Nummer\nfalse,2\n", "(HEADER)", "visit (paid, id)"), 1);
  EXPECT_EQ(load("id,paid\n3,true\n", "", "visit (paid, id)"), 1);
  EXPECT_THAT(rows("SELECT id, paid FROM visit"), ElementsAre("1|true", "2|false", "3|true"));
}

TEST_F(Load, ABadRowIsNamedAndLeavesTheTableAsItWas) {
  const std::string start = "id,full_name,seen,price,paid\n1,\"two\nlines\",,,\n\n";
  const std::vector<std::pair<std::string, std::string>> faults{
      {"x2,a,,,\n", "line 5, column ID: 'x2'"},
      {"3000000000,a,,,\n", "line 5, column ID"},
      {",a,,,\n", "line 5, column ID"},
      {"2,a name that is much too long,,,\n", "line 5, column FULL_NAME"},
      {"2,a,,123456.7,\n", "line 5, column PRICE"},
      {"2,a,,,maybe\n", "line 5, column PAID: 'maybe'"},
      {"2,a,,\n", "line 5: It has 4 fields, and 5"},
      {"2,a,,,,\n", "line 5: It has 6 fields, and 5"},
      {"2,a,,,\"true\n3,b,,,\n", "line 5: A quote"},
      {"2,\"a,,,\n3,\"b\",,,\n", "line 5: A field goes on after its closing quote"},
  };
  for (const auto& [row, message] : faults)
    EXPECT_SQL_ERROR_SAYS(pathOf("in.csv") + ", " + message, load(start + row));
  EXPECT_THAT(rows("SELECT * FROM visit"), IsEmpty());
}

TEST_F(Load, MisreadsNothingInSilence) {
  EXPECT_SQL_ERROR(201, load("1,a,03/04/24,,\n", "(DATEFORMAT 'dd/MM/yyyy')"));
  EXPECT_THAT(loaded("1,\"Heroes\" by B,,,\n", "(QUOTE '')"),
              ElementsAre(HasSubstr("|\"Heroes\" by B|")));
  EXPECT_THAT(loaded("1,\"a \\\"b\\\"\",,,\n", "(ESCAPE '\\\\')"),
              ElementsAre(HasSubstr("|a \"b\"|")));
  EXPECT_SQL_ERROR_SAYS("**", run("COPY visit FROM '{0}/**/*.csv'"));
  EXPECT_SQL_ERROR_SAYS("another format", run("COPY visit TO '{0}/visit.xlsx'"));
}

TEST_F(Load, ReadsTheArraysOfOtherTools) {
  run("CREATE TABLE lists (k INTEGER PRIMARY KEY, v VARCHAR ARRAY)");
  load("1;['a b', '1:2', None]\n2;[a b, 1:2, NULL]\n3;{\"a b\",1:2,NULL}\n", "", "lists");
  EXPECT_THAT(rows("SELECT k FROM lists WHERE v = ARRAY['a b', '1:2', NULL]"),
              ElementsAre("1", "2", "3"));
}

TEST_F(Load, AGlobTakesTheValuesOfHivesFolders) {
  duckDb(fmt::format(
      "COPY (SELECT 1 id, 'a' full_name) TO '{}' (FORMAT parquet, PARTITION_BY (full_name))",
      pathOf("hive")));
  run("COPY visit FROM '{0}/hive/*/*.parquet'");
  EXPECT_THAT(rows("SELECT id, full_name FROM visit"), ElementsAre("1|a"));
}

TEST_F(Load, SkipsBadRowsIfAskedAndListsThem) {
  EXPECT_EQ(load("1,a,,,\nx,b,,,\n3,c\n4,d,,,\n", "(SKIP_BAD_ROWS)"), 2);
  EXPECT_THAT(statement.getWarnings(), ElementsAre(HasSubstr("line 2"), HasSubstr("line 3")));
}

TEST_F(Load, ALargeFileIsAllOrNothingKeepsIndexesAndLetsTheLastRowWin) {
  statement.close();
  reopen({{"MemoryLimit", "32MB"}, {"Threads", "3"}});
  statement = conn.createStatement();
  run("CREATE INDEX by_price ON visit (price)");
  constexpr int count = 90'000;
  std::string content;
  for (int id = 0; id < count; ++id)
    content += fmt::format("{},\"line\r\nbreak\",2024-03-25,{},true\r\n", id % 80'000, id);
  EXPECT_SQL_ERROR_SAYS("line 180001, column SEEN", load(content + "1,a,never,1,true\r\n"));
  EXPECT_THAT(rows("SELECT COUNT(*) FROM visit"), ElementsAre("0"));
  EXPECT_EQ(load(content), count);
  EXPECT_THAT(rows("SELECT COUNT(*), MIN(price) FROM visit"), ElementsAre("80000|10000.00"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Load, ReadsGlobsAndGzip) {
  load("1,a,,,\n2,b,,,\n");
  run("COPY visit TO '{0}/part1.csv.gz'; DELETE FROM visit");
  outside.write("part2.csv", "paid;price;seen;full_name;id\n;;;c;3\n");
  outside.write("part3.csv", "");
  EXPECT_EQ(statement.executeUpdate(fmt::format("COPY visit FROM '{}'", pathOf("part*"))), 3);
  std::filesystem::resize_file(pathOf("part1.csv.gz"), 30);
  EXPECT_SQL_ERROR_SAYS("cut short", run("COPY visit FROM '{0}/part1.csv.gz'"));
  EXPECT_SQL_ERROR_SAYS("nothing*", run("COPY visit FROM '{0}/nothing*'"));
}

TEST_F(Load, JoinsItsTransactionAndReadsAStream) {
  conn.setAutoCommit(false);
  std::string_view left = "1\ta\\tb\t\\N\t\\N\tt\n\\.\n";
  statement.setCopyInput([&](std::span<char> buffer) {
    const std::size_t size = left.copy(buffer.data(), 1);
    left.remove_prefix(size);
    return size;
  });
  EXPECT_EQ(statement.executeUpdate("COPY visit FROM STDIN (FORMAT TEXT)"), 1);
  EXPECT_THAT(rows("SELECT * FROM visit"), ElementsAre("1|a\tb|NULL|NULL|true"));
  conn.rollback();
  EXPECT_THAT(rows("SELECT * FROM visit"), IsEmpty());
}

TEST_F(Load, ReadsParquetFoldersByName) {
  duckDb(
      fmt::format("COPY (SELECT 'n' || i \"Full Name\", i id, i % 2 = 0 paid FROM range(4) t (i)) "
                  "TO '{}' (FORMAT parquet, PARTITION_BY (paid))",
                  pathOf("out")));
  run("COPY visit FROM '{0}/out'");
  EXPECT_THAT(rows("SELECT id, full_name, paid FROM visit WHERE id > 1"),
              ElementsAre("2|n2|true", "3|n3|false"));
  duckDb(fmt::format("COPY (SELECT 9 id, 1 extra) TO '{}'", pathOf("extra.parquet")));
  EXPECT_SQL_ERROR_SAYS("extra", run("COPY visit FROM '{0}/extra.parquet'"));
  EXPECT_EQ(conn.execute("COPY visit (id) FROM ?", pathOf("extra.parquet")), 1);
}

TEST_F(Load, RefusesOptionsThatMeanNothing) {
  for (const char* options :
       {"(DELIMETER ';')", "(DELIMITER ';;')", "(FORMAT xml)", "(ENCODING 'klingon')",
        "(HEADER, HEADER)", "(DATEFORMAT 'DD/MM/YYYY')", "(DATEFORMAT 'dd/mm/yyyy')",
        "(DATEFORMAT 'dd/MM/yyyy hh:mm')", "(FORMAT PARQUET, SKIP 1)"})
    EXPECT_SQL_ERROR(9003, load("", options)) << options;
  EXPECT_ANY_SQL_ERROR(
      database.connect({{"TenantId", "a"}}).execute("COPY visit FROM ?", pathOf("in.csv")));
}

}  // namespace
}  // namespace bennu::test
