// Tests Arrow's C interfaces without Arrow's library. tests/python checks them against pyarrow.
#include "support/database_test.h"

#include <bennu/arrow.h>
#include <gmock/gmock.h>

namespace bennu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Mode = ArrowLoadOptions::Mode;

class ArrowStreams : public DatabaseTest {
 protected:
  // The stream comes from a second connection, and the next call replaces it.
  ArrowArrayStream* streamOf(std::string_view sql) {
    exportToArrow(other.createStatement().executeQuery(sql), &stream);
    return &stream;
  }

  Connection other = database.connect({{"AutoCommit", "true"}});
  ArrowArrayStream stream{};
};

TEST_F(ArrowStreams, HaveTheLayoutOfTheSpecification) {
  streamOf("SELECT * FROM (VALUES (CAST(7 AS BIGINT), 'seven'), (NULL, 'é')) v (n, word)");
  ArrowSchema schema{};
  ASSERT_EQ(stream.get_schema(&stream, &schema), 0);
  EXPECT_STREQ(schema.format, "+s");
  ASSERT_EQ(schema.n_children, 2);
  EXPECT_STREQ(schema.children[0]->name, "N");
  EXPECT_STREQ(schema.children[0]->format, "l");
  EXPECT_STREQ(schema.children[1]->format, "u");
  schema.release(&schema);

  ArrowArray batch{};
  ArrowArray end{};
  ASSERT_EQ(stream.get_next(&stream, &batch), 0);
  ASSERT_EQ(stream.get_next(&stream, &end), 0);
  EXPECT_EQ(end.release, nullptr);
  stream.release(&stream);
  other.close();

  ASSERT_EQ(batch.length, 2);
  const ArrowArray& numbers = *batch.children[0];
  EXPECT_EQ(numbers.null_count, 1);
  EXPECT_EQ(*static_cast<const std::uint8_t*>(numbers.buffers[0]) & 3, 1);
  EXPECT_EQ(*static_cast<const std::int64_t*>(numbers.buffers[1]), 7);
  const ArrowArray& words = *batch.children[1];
  EXPECT_THAT(std::span(static_cast<const std::int32_t*>(words.buffers[1]), 3),
              ElementsAre(0, 5, 7));
  EXPECT_EQ(std::string_view(static_cast<const char*>(words.buffers[2]), 7), "sevené");
  batch.release(&batch);
}

TEST_F(ArrowStreams, CarryEveryTypeThereAndBack) {
  const std::string columns =
      "(k INTEGER PRIMARY KEY, a BOOLEAN, b TINYINT, c SMALLINT, d UNSIGNED_LONG, e FLOAT, f "
      "DOUBLE, g DECIMAL(5, 2), h DECIMAL(38, 10), i DECIMAL, j CHAR(3), l VARCHAR, m VARBINARY, n "
      "DATE, o TIMESTAMP, p JSON, q INTEGER ARRAY, r VARCHAR ARRAY)";
  given(
      "CREATE TABLE source " + columns + "; CREATE TABLE target " + columns +
      "; UPSERT INTO source (k) VALUES (0); UPSERT INTO source VALUES (1, TRUE, -128, 300, "
      "9223372036854775807, 1.5, -1e300, -999.99, 1234567890123456789012345678.0123456789, 0.125, "
      "'ab', '日本語', x'00ff', '1066-10-14 09:00:00.001', '2024-02-29 23:59:59.123456789', "
      "'{\"a\": [1]}', ARRAY[1, NULL, 3], ARRAY['', NULL])");
  EXPECT_EQ(loadArrow(conn, "target", streamOf("SELECT * FROM source")), 2);
  EXPECT_EQ(rows("SELECT * FROM target"), rows("SELECT * FROM source"));
}

TEST_F(ArrowStreams, StartAfterTheRowsThatHaveBeenRead) {
  givenNumbers(300'000);
  ResultSet numbers = other.createStatement().executeQuery("SELECT n FROM numbers ORDER BY n");
  ASSERT_TRUE(numbers.next());
  exportToArrow(std::move(numbers), &stream);
  EXPECT_EQ(loadArrow(conn, "rest", &stream, {.mode = Mode::Create}), 299'999);
  EXPECT_THAT(rows("SELECT MIN(n), SUM(n) FROM rest"), ElementsAre("2|45000149999"));
}

TEST_F(ArrowStreams, LoadInEachMode) {
  conn.setAutoCommit(true);
  const auto load = [&](Mode mode, const std::string& values) {
    return loadArrow(conn, "Log", streamOf("SELECT " + values), {.mode = mode});
  };
  EXPECT_SQL_ERROR(1012, load(Mode::Append, "1 a"));
  load(Mode::CreateOrAppend, "1 a");
  load(Mode::CreateOrAppend, "1 a");
  EXPECT_SQL_ERROR(1013, load(Mode::Create, "2 a"));
  load(Mode::Append, "3 \"a\"");
  EXPECT_THAT(rows("SELECT a FROM log ORDER BY a"), ElementsAre("1", "1", "3"));
  load(Mode::Replace, "'x' \"two words\"");
  EXPECT_THAT(rows("SELECT \"two words\" FROM log"), ElementsAre("x"));
  EXPECT_EQ(stream.release, nullptr);
}

TEST_F(ArrowStreams, ThatFailLeaveTheTableAsItWas) {
  givenNumbers(300'000);
  given("CREATE TABLE kept (v BIGINT); INSERT INTO kept VALUES (1)");
  const std::string failing = "SELECT 1 / (n - 299000) v FROM numbers";
  for (const bool autoCommit : {false, true}) {
    conn.setAutoCommit(autoCommit);
    for (const Mode mode : {Mode::Append, Mode::Replace}) {
      EXPECT_SQL_ERROR_SAYS("zero", loadArrow(conn, "kept", streamOf(failing), {.mode = mode}));
      EXPECT_THAT(rows("SELECT v FROM kept"), ElementsAre("1"));
    }
  }
}

TEST_F(ArrowStreams, AreQueriedByName) {
  registerArrow(conn, "once", streamOf("SELECT 1 id UNION ALL SELECT 2"));
  EXPECT_THAT(rows("SELECT SUM(id) FROM once"), ElementsAre("3"));
  EXPECT_SQL_ERROR_SAYS("scanned", rows("SELECT * FROM once"));

  registerArrow(conn, "Often",
                [&](ArrowArrayStream* out) { *out = std::exchange(*streamOf("SELECT 4 id"), {}); });
  EXPECT_THAT(rows("SELECT id FROM often"), ElementsAre("4"));
  EXPECT_THAT(rows("SELECT id FROM often"), ElementsAre("4"));
  EXPECT_SQL_ERROR(1012, committedRows("SELECT id FROM often"));
  unregisterArrow(conn, "often");
  EXPECT_SQL_ERROR(1012, rows("SELECT id FROM often"));
}

TEST_F(ArrowStreams, AreTheParametersOfABatch) {
  conn.setAutoCommit(true);
  given("CREATE TABLE pair (k INTEGER PRIMARY KEY, v VARCHAR)");
  PreparedStatement insert = conn.prepareStatement("INSERT INTO pair VALUES (?, ?)");
  EXPECT_SQL_ERROR(218, executeWithArrow(insert, streamOf("VALUES (1, 'a'), (1, 'b')")));
  EXPECT_THAT(rows("SELECT * FROM pair"), IsEmpty());
  EXPECT_EQ(executeWithArrow(insert, streamOf("VALUES (1, 'a'), (2, NULL)")), 2);
  EXPECT_SQL_ERROR(1020, executeWithArrow(insert, streamOf("VALUES (3)")));
  EXPECT_THAT(rows("SELECT * FROM pair"), ElementsAre("1|a", "2|NULL"));
}

TEST_F(ArrowStreams, FailOnceTheirConnectionHasClosed) {
  givenNumbers(300'000);
  streamOf("SELECT n FROM numbers");
  other.close();
  ArrowArray batch{};
  while (stream.get_next(&stream, &batch) == 0) {
    ASSERT_NE(batch.release, nullptr);
    batch.release(&batch);
  }
  EXPECT_THAT(stream.get_last_error(&stream), HasSubstr("closed"));
  EXPECT_SQL_ERROR_SAYS("closed", throwArrowError(&stream));
  stream.release(&stream);
}

}  // namespace
}  // namespace bennu::test
