// Tests the files of archived ranges, and statements that run concurrently with ARCHIVE and
// RESTORE.
#include "extensions/arrow/files_test.h"

#include <atomic>
#include <fstream>
#include <thread>

namespace bennu::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Archives : public FilesTest {
 protected:
  static constexpr int orders = 3000;

  Archives() {
    reopen({{"ChunkRows", "512"}});
    givenNumbers(orders);
    run(R"(CREATE TABLE sale (id INTEGER, month INTEGER, buyer VARCHAR, total DECIMAL(9, 2), PRIMARY KEY (id, month))
             PARTITION BY HASH (id) PARTITIONS 2, RANGE (month) (PARTITION VALUE = 0, PARTITION VALUE = 1, PARTITION VALUE = 2);
           UPSERT INTO sale SELECT n, n % 3, 'buyer ' || (n % 500), n FROM numbers)");
  }

  void move(std::string_view action, int month) {
    conn.execute(fmt::format("ALTER TABLE sale {} RANGE PARTITION VALUE = {}", action, month));
  }
  [[nodiscard]] Lines totals() { return rows(totalsSql); }
  [[nodiscard]] std::string analyzed(const std::string& sql) {
    return planOf(conn, "ANALYZE " + sql);
  }

  static constexpr std::string_view totalsSql =
      "SELECT COUNT(*), COUNT(DISTINCT id), SUM(total), MAX(buyer) FROM sale WHERE id <= 3000";
  const Lines whole{"3000|3000|4501500.00|buyer 99"};
};

TEST_F(Archives, ALookupReadsOneRowGroupAndAFilterSkipsOthers) {
  move("ARCHIVE", 1);
  EXPECT_THAT(rows("SELECT buyer FROM sale WHERE id = 1000 AND month = 1"), ElementsAre("buyer 0"));
  EXPECT_THAT(analyzed("SELECT buyer FROM sale WHERE id = 1000"), HasSubstr("1 SKIPPED, 1 READ"));
  EXPECT_THAT(analyzed("SELECT buyer FROM sale WHERE month = 1 AND total > 2900"),
              HasSubstr("2 SKIPPED, 2 READ"));
}

TEST_F(Archives, ShowPartitionsGivesTiersAndRows) {
  run("UPDATE STATISTICS sale; DELETE FROM sale WHERE id = 3");
  move("ARCHIVE", 1);
  EXPECT_THAT(
      columnsOf(conn.createStatement().executeQuery("SHOW PARTITIONS sale"),
                {"PARTITION", "TIER", "ROWS", "FILES"}),
      ElementsAre("VALUE = 0|HOT|999|0", "VALUE = 1|ARCHIVED|1000|2", "VALUE = 2|HOT|1000|0"));
}

TEST_F(Archives, GoToTheColdFolderAndLeaveIt) {
  run("ALTER TABLE sale SET COLD_FOLDER = '{0}/cold'");
  move("ARCHIVE", 0);
  move("ARCHIVE", 1);
  EXPECT_EQ(filesUnder(pathOf("cold")).size(), 4);
  EXPECT_THAT(
      duckDb(fmt::format("SELECT COUNT(*), SUM(total), MIN(month) FROM '{}/cold/*/*.parquet'",
                         outside.path().string())),
      ElementsAre("2000|3001000.00|0"));
  reopen();
  EXPECT_EQ(totals(), whole);
  move("RESTORE", 0);
  EXPECT_EQ(filesUnder(pathOf("cold")).size(), 2);
  run("DROP TABLE sale");
  EXPECT_TRUE(fs::is_empty(pathOf("cold")));
}

TEST_F(Archives, AFileOutlivesItsRangeUntilItsLastReader) {
  move("ARCHIVE", 1);
  Connection reader = database.connect({{"AutoCommit", "false"}});
  reader.setTransactionIsolation(Isolation::RepeatableRead);
  EXPECT_EQ(rowsOf(reader, totalsSql), whole);
  move("DROP", 1);
  EXPECT_EQ(rowsOf(reader, totalsSql), whole);
  EXPECT_THAT(rows("SELECT COUNT(*) FROM sale"), ElementsAre("2000"));
  reader.close();
  reopen();
  EXPECT_THAT(ownFiles(), IsEmpty());
}

TEST_F(Archives, APendingWriteOutlastsAnArchivingButNotADrop) {
  Connection writer = database.connect({{"AutoCommit", "false"}});
  run("CREATE INDEX by_buyer ON sale (buyer)");
  writer.execute("UPSERT INTO sale VALUES (9000, 1, 'late', 1)");
  move("ARCHIVE", 1);
  EXPECT_THAT(rowsOf(writer, "SELECT COUNT(*) FROM sale WHERE month = 1"), ElementsAre("1001"));
  writer.commit();
  EXPECT_THAT(rows("SELECT total FROM sale WHERE buyer = 'late'"), ElementsAre("1.00"));

  writer.execute("UPSERT INTO sale VALUES (9000, 2, 'lost', 1)");
  move("DROP", 2);
  move("ADD", 2);
  EXPECT_THAT(
      rowsOf(writer, "SELECT /*+ INDEX(sale by_buyer) */ total FROM sale WHERE buyer = 'lost'"),
      IsEmpty());
  EXPECT_SQL_ERROR(301, writer.commit());
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Archives, KeepTheirWriteTimesAndTheirPast) {
  const std::string sql =
      "SELECT id, PHOENIX_ROW_TIMESTAMP(), buyer FROM sale WHERE month = 1 AND id < 50 ORDER BY id";
  const Lines before = rows(sql);
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  const auto then = std::chrono::duration_cast<std::chrono::milliseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  run("ALTER TABLE sale DROP COLUMN buyer");
  move("ARCHIVE", 1);
  Connection past = database.connect({{"CurrentSCN", std::to_string(then.count())}});
  EXPECT_EQ(rowsOf(past, sql), before);
  move("RESTORE", 1);
  EXPECT_EQ(rowsOf(past, sql), before);
}

TEST_F(Archives, AMissingCutOrOtherFileIsAnErrorThatNamesIt) {
  move("ARCHIVE", 1);
  const std::vector<fs::path> files = ownFiles();
  const fs::path kept = pathOf("kept");
  fs::copy_file(files[0], kept);
  const std::vector<std::function<void()>> harms{
      [&] { fs::remove(files[0]); }, [&] { fs::resize_file(files[0], fs::file_size(kept) / 2); },
      [&] { fs::copy_file(files[1], files[0], fs::copy_options::overwrite_existing); }};
  for (const auto& harm : harms) {
    harm();
    EXPECT_SQL_ERROR_SAYS(files[0].string(), rows("SELECT COUNT(*) FROM sale"));
    EXPECT_SQL_ERROR(9004, move("RESTORE", 1));
    EXPECT_THAT(rows("CHECK TABLE sale"), ElementsAre(HasSubstr(files[0].string())));
    EXPECT_THAT(rows("SELECT COUNT(*) FROM sale WHERE month <> 1 AND month IN (0, 2)"),
                ElementsAre("2000"));
    fs::copy_file(kept, files[0], fs::copy_options::overwrite_existing);
    EXPECT_EQ(totals(), whole);
  }
}

TEST_F(Archives, AFlippedByteIsAnErrorOrChangesNothing) {
  move("ARCHIVE", 1);
  const fs::path file = ownFiles().front();
  const auto flip = [&](std::streamoff offset) {
    std::fstream bytes(file, std::ios::in | std::ios::out | std::ios::binary);
    const int byte = bytes.seekg(offset).get();
    bytes.seekp(offset).put(static_cast<char>(byte ^ 0x10));
  };
  int errors = 0;
  for (std::streamoff offset = 0; std::cmp_less(offset, fs::file_size(file)); offset += 23) {
    flip(offset);
    const auto error = catchError([&] { EXPECT_EQ(totals(), whole) << offset; });
    if (error) {
      EXPECT_TRUE(errorSays(error, file.string()));
    }
    errors += error.has_value();
    flip(offset);
  }
  EXPECT_GT(errors, 50);
}

TEST_F(Archives, AFolderThatCannotBeWrittenLeavesTheRangeHot) {
  outside.write("plain", "");
  run("ALTER TABLE sale SET COLD_FOLDER = '{0}/plain'");
  EXPECT_SQL_ERROR(101, move("ARCHIVE", 1));
  EXPECT_EQ(conn.execute("UPDATE sale SET total = total WHERE month = 1"), 1000);
  EXPECT_EQ(totals(), whole);
}

TEST_F(Archives, ReadersAndOtherRangesWritersGoOnWhileRangesMove) {
  run("CREATE INDEX by_buyer ON sale (buyer)");
  std::atomic<int> reads = 0;
  std::atomic<int> writes = 0;
  {
    const auto keepDoing = [&](std::atomic<int>& count, auto work) {
      return std::jthread([&, work](const std::stop_token& stop) {
        Connection own = database.connect();
        while (!stop.stop_requested() && !HasFailure()) EXPECT_NO_THROW(work(own, ++count));
      });
    };
    const std::jthread scanner =
        keepDoing(reads, [&](Connection& own, int) { EXPECT_EQ(rowsOf(own, totalsSql), whole); });
    const std::jthread finder = keepDoing(reads, [](Connection& own, int) {
      EXPECT_THAT(rowsOf(own, "SELECT total FROM sale WHERE id = 7 AND month = 1"),
                  ElementsAre("7.00"));
      EXPECT_EQ(
          rowsOf(own, "SELECT /*+ INDEX(sale by_buyer) */ total FROM sale WHERE buyer = 'buyer 7'")
              .size(),
          6);
    });
    const std::jthread writer = keepDoing(writes, [](Connection& own, int count) {
      own.execute("UPSERT INTO sale VALUES (?, 2, 'a', 1)", orders + count);
    });
    for (int round = 0; (round < 8 || reads < 100) && !HasFailure(); ++round) {
      move("ARCHIVE", round % 2);
      move("RESTORE", round % 2);
    }
  }
  EXPECT_THAT(rows("SELECT COUNT(*) FROM sale"), ElementsAre(std::to_string(orders + writes)));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Archives, StayWithinASmallMemoryLimit) {
  run("UPSERT INTO sale SELECT n, 1, RPAD('', 10000, n || ' '), 1 FROM numbers WHERE n % 3 = 1");
  const Lines before = rows("SELECT SUM(LENGTH(buyer)) FROM sale");
  reopen({{"MemoryLimit", "8MB"}});
  move("ARCHIVE", 1);
  EXPECT_EQ(rows("SELECT SUM(LENGTH(buyer)) FROM sale"), before);
}

TEST_F(Archives, EveryReaderGetsEachDecimalAndTimestamp) {
  run(R"(CREATE TABLE t (k INTEGER PRIMARY KEY, d DECIMAL, at TIMESTAMP)
           PARTITION BY RANGE (k) (PARTITION VALUES < 10, PARTITION 10 <= VALUES < 20, PARTITION 20 <= VALUES) COLD_FOLDER = '{0}/cold';
         INSERT INTO t VALUES (1, 1234567890123456789012345.5, '2024-03-01 00:00:00.000000001'), (2, NULL, NULL),
           (11, 0.0000000000000000000000125, NULL), (21, 1234567890123456789012345.5, NULL), (22, 0.0000000000000000000000125, NULL), (23, NULL, NULL);
         CREATE TABLE again (k INTEGER PRIMARY KEY, d DECIMAL, at TIMESTAMP))");
  const Lines before = rows("SELECT * FROM t");
  for (const char* range : {"VALUES < 10", "10 <= VALUES < 20", "20 <= VALUES"})
    run(fmt::format("ALTER TABLE t ARCHIVE RANGE PARTITION {}", range));
  EXPECT_EQ(rows("SELECT * FROM t"), before);
  EXPECT_THAT(rows("SELECT k FROM t WHERE d < 1"), ElementsAre("11", "22"));
  Lines seen;
  for (const fs::path& file : filesUnder(pathOf("cold"))) {
    for (const std::string& line : duckDb(fmt::format(
             "SELECT rtrim(d::VARCHAR, '0') FROM '{}' WHERE d IS NOT NULL", file.string())))
      seen.push_back(line);
  }
  const std::string large = "1234567890123456789012345.5";
  const std::string small = "0.0000000000000000000000125";
  EXPECT_THAT(seen, testing::UnorderedElementsAre(large, small, large, small));
  run("COPY again FROM '{0}/cold'; CREATE EXTERNAL TABLE e STORED AS PARQUET LOCATION '{0}/cold'");
  EXPECT_EQ(rows("SELECT * FROM again"), before);
  EXPECT_EQ(rows("SELECT * FROM e ORDER BY k"), before);
  run("ALTER TABLE t RESTORE RANGE PARTITION 20 <= VALUES");
  EXPECT_EQ(rows("SELECT * FROM t"), before);
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Archives, ACopyOfTheDatabaseDeletesNoneOfTheOriginalsFiles) {
  run("ALTER TABLE sale SET COLD_FOLDER = '{0}/cold'");
  move("ARCHIVE", 0);
  move("ARCHIVE", 1);
  conn.close();
  database.close();
  fs::copy(directory.path(), pathOf("copy"), fs::copy_options::recursive);
  for (const char* sql : {"ALTER TABLE sale RESTORE RANGE PARTITION VALUE = 0",
                          "ALTER TABLE sale ARCHIVE RANGE PARTITION VALUE = 2", "DROP TABLE sale"})
    DriverManager::getConnection("bennu:" + pathOf("copy") + ";AutoCommit=true").execute(sql);
  reopen();
  EXPECT_EQ(totals(), whole);
  EXPECT_EQ(filesUnder(pathOf("cold")).size(), 4);
  run("DROP TABLE sale");
  EXPECT_THAT(filesUnder(pathOf("cold")), IsEmpty());
}

TEST_F(Archives, ExpiredRowsLeaveTheirFiles) {
  run("CREATE INDEX by_buyer ON sale (buyer); UPDATE sale SET total = total;"
      "ALTER TABLE sale SET TTL = '(total > 100 OR month = 2) AND PHOENIX_ROW_TIMESTAMP() < NOW() "
      "- INTERVAL ''1'' SECOND'");
  move("ARCHIVE", 1);
  move("ARCHIVE", 2);
  std::this_thread::sleep_for(std::chrono::milliseconds(1100));
  run("UPDATE STATISTICS sale");
  reopen();
  const std::string files = directory.path() / "files/**/*.parquet";
  EXPECT_THAT(duckDb(fmt::format("SELECT COUNT(*), MAX(total) FROM '{}'", files)),
              ElementsAre("34|100.00"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
  move("RESTORE", 1);
  move("RESTORE", 2);
  EXPECT_THAT(rows("SELECT COUNT(*) FROM sale"), ElementsAre("67"));
  EXPECT_THAT(rows("CHECK DATABASE"), IsEmpty());
}

TEST_F(Archives, AFileOutlivesItsRangeForAReadOnlyProcess) {
  move("ARCHIVE", 1);
  // The reader waits, with the database open, until its first result has been read.
  ChildProcess reader({BENNU_SHELL, directory.path().string() + ";ReadOnly=true", "--format", "csv",
                       "-c",
                       "SELECT RPAD('', 1000, 'x') FROM numbers; SELECT SUM(total) FROM sale"});
  ASSERT_TRUE(reader.readLine());
  move("RESTORE", 1);
  reopen();
  const ProcessResult result = reader.finish();
  EXPECT_THAT(result.out, HasSubstr("4501500.00")) << result.err;
  reopen();
  EXPECT_THAT(ownFiles(), IsEmpty());
}

}  // namespace
}  // namespace bennu::test
