// Tests reading a result set: its cursor, its labels, and the conversions of each getter.
#include "support/database_test.h"

namespace bennu::test {
namespace {

using namespace std::chrono_literals;
using Getters = DatabaseTest;

constexpr std::chrono::sys_days march1 = std::chrono::year{2024} / 3 / 1;

TEST_F(Getters, NeedACurrentRow) {
  ResultSet result = conn.createStatement().executeQuery("SELECT 1");
  EXPECT_SQL_ERROR(401, result.getInt(1));
  ASSERT_TRUE(result.next());
  EXPECT_FALSE(result.next());
  EXPECT_FALSE(result.next());
  EXPECT_SQL_ERROR(402, result.getInt(1));
}

TEST_F(Getters, IndexesCountFromOne) {
  const ResultSet row = firstRow("SELECT 10, 20");
  EXPECT_EQ(row.getInt(2), 20);
  EXPECT_ANY_SQL_ERROR(row.getInt(0));
  EXPECT_ANY_SQL_ERROR(row.getInt(3));
  EXPECT_ANY_SQL_ERROR(row.isNull(-1));
}

TEST_F(Getters, LabelsIgnoreCaseButAnExactMatchWins) {
  const ResultSet row = firstRow(R"(SELECT 1 total, 2 "total", 3 other, 4 other)");
  EXPECT_EQ(row.getInt("TOTAL"), 1);
  EXPECT_EQ(row.getInt("total"), 2);
  EXPECT_EQ(row.getInt("Total"), 1);
  EXPECT_EQ(row.findColumn("other"), 3);
  EXPECT_SQL_ERROR(504, row.findColumn("missing"));
}

TEST_F(Getters, NullReadsAsZeroOrEmpty) {
  given(
      "CREATE TABLE t (k INTEGER PRIMARY KEY, n BIGINT, b BOOLEAN, s VARCHAR, x VARBINARY, d DATE);"
      "UPSERT INTO t (k) VALUES (1)");
  const ResultSet row = firstRow("SELECT * FROM t");
  EXPECT_EQ(row.getLong("n"), 0);
  EXPECT_TRUE(row.wasNull());
  EXPECT_EQ(row.getDouble("n"), 0.0);
  EXPECT_EQ(row.getDecimal("n"), Decimal(0));
  EXPECT_FALSE(row.getBoolean("b"));
  EXPECT_EQ(row.getString("s"), "");
  EXPECT_TRUE(row.getBytes("x").empty());
  EXPECT_EQ(row.getDate("d"), Date());
  EXPECT_EQ(row.getTimestamp("d"), Timestamp());
  EXPECT_EQ(row.get<std::optional<int>>("n"), std::nullopt);
  EXPECT_EQ(row.get<std::optional<int>>("k"), 1);
  EXPECT_FALSE(row.wasNull());
}

TEST_F(Getters, TheEmptyStringIsNotNull) {
  const ResultSet row = firstRow("SELECT '', NULL");
  EXPECT_EQ(row.get<std::optional<std::string>>(1), "");
  EXPECT_FALSE(row.isNull(1));
  EXPECT_TRUE(row.isNull(2));
}

TEST_F(Getters, NumbersConvertWhenTheyFit) {
  const ResultSet row = firstRow("SELECT 7, 7.00, 7e0");
  for (int column = 1; column <= 3; ++column) {
    SCOPED_TRACE(column);
    EXPECT_EQ(row.getInt(column), 7);
    EXPECT_EQ(row.getLong(column), 7);
    EXPECT_EQ(row.getDouble(column), 7.0);
    EXPECT_EQ(row.getDecimal(column), Decimal(7));
    EXPECT_EQ(row.get<std::uint8_t>(column), 7);
    EXPECT_EQ(row.get<float>(column), 7.0F);
  }
}

TEST_F(Getters, ANumberThatDoesNotFitThrows) {
  const ResultSet row = firstRow("SELECT 2147483648, -1, 1.5, 1e300, 99999999999999999999");
  EXPECT_ANY_SQL_ERROR(row.getInt(1));
  EXPECT_ANY_SQL_ERROR(row.get<std::int16_t>(1));
  EXPECT_ANY_SQL_ERROR(row.get<std::uint64_t>(2));
  EXPECT_ANY_SQL_ERROR(row.getLong(3));
  EXPECT_ANY_SQL_ERROR(row.getLong(4));
  EXPECT_ANY_SQL_ERROR(row.get<float>(4));
  EXPECT_ANY_SQL_ERROR(row.getDecimal(4));
  EXPECT_ANY_SQL_ERROR(row.getLong(5));
  EXPECT_EQ(row.getLong(1), 2'147'483'648);
}

TEST_F(Getters, AValueOfAnotherKindThrows) {
  const ResultSet row = firstRow("SELECT 'seven', TRUE");
  EXPECT_ANY_SQL_ERROR(row.getInt(1));
  EXPECT_ANY_SQL_ERROR(row.getDate(1));
  EXPECT_ANY_SQL_ERROR(row.getTimestamp(2));
}

TEST_F(Getters, EveryTypeReadsAsText) {
  EXPECT_EQ(rows("SELECT TRUE, -5, 1234.5678, x'0AFF', DATE '2024-03-01 10:20:30'"),
            Lines{"true|-5|1234.5678|0aff|2024-03-01 10:20:30.000"});
  EXPECT_EQ(rows("SELECT TIMESTAMP '2024-03-01 10:20:30.0001'"),
            Lines{"2024-03-01 10:20:30.000100000"});
}

TEST_F(Getters, ViewsStayValidUntilTheNextRow) {
  const ResultSet row = firstRow("SELECT 12, 'text', 34");
  const std::vector<std::string_view> views = {row.getStringView(1), row.getStringView(2),
                                               row.getStringView(3), row.getStringView(1)};
  EXPECT_EQ(views, (std::vector<std::string_view>{"12", "text", "34", "12"}));
}

TEST_F(Getters, BytesAreBinaryDataOrUtf8) {
  const ResultSet row = firstRow("SELECT x'00FF', 'é'");
  EXPECT_EQ(row.getBytes(1), (std::vector{std::byte{0x00}, std::byte{0xFF}}));
  EXPECT_EQ(row.getBytes(2), (std::vector{std::byte{0xC3}, std::byte{0xA9}}));
}

TEST_F(Getters, InstantsRoundDown) {
  const ResultSet row = firstRow(
      "SELECT TIMESTAMP '2024-03-01 00:00:01.002999999', TIMESTAMP '1969-12-31 23:59:59.9999'");
  EXPECT_EQ(row.getTimestamp(1), Timestamp(march1 + 1s + 2'999'999ns));
  EXPECT_EQ(row.getDate(1), march1 + 1002ms);
  EXPECT_EQ(row.get<std::chrono::sys_days>(1), march1);
  EXPECT_EQ(row.getTimestamp(2), Timestamp(-1, 999'900'000));
  EXPECT_EQ(row.getDate(2), Date(-1ms));
}

TEST_F(Getters, AnErrorInARowClosesTheResultSet) {
  givenNumbers(10'000);
  ResultSet result = conn.createStatement().executeQuery("SELECT 1 / (n - 9999) FROM numbers");
  EXPECT_SQL_ERROR(202, rowsOf(result));
  EXPECT_TRUE(result.isClosed());
}

}  // namespace
}  // namespace bennu::test
