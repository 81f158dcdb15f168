// Tests binding parameters with the JDBC setters, Connection::query and Connection::execute.
#include "support/database_test.h"

#include <array>
#include <limits>

namespace bennu::test {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::sys_days firstOfMarch = std::chrono::year{2024} / 3 / 1;

class Binds : public DatabaseTest {
 protected:
  Binds() {
    given(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, flag BOOLEAN, big BIGINT, ratio DOUBLE,"
        "  price DECIMAL(6, 2), note VARCHAR, raw VARBINARY, born DATE, seen TIMESTAMP)");
    givenNumbers(5);
  }

  PreparedStatement put = conn.prepareStatement("UPSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
};

TEST_F(Binds, EveryTypeComesBackAsItWentIn) {
  const std::vector bytes = {std::byte{0}, std::byte{0xFF}, std::byte{0}};
  const Timestamp lastInstant(253'402'300'799, 999'999'999);
  put.setInt(1, -1);
  put.setBoolean(2, true);
  put.setLong(3, std::numeric_limits<std::int64_t>::min());
  put.setDouble(4, 0.1);
  put.setDecimal(5, Decimal("-19.9"));
  put.setString(6, "it's 首页 \\n ?");
  put.setBytes(7, bytes);
  put.setDate(8, firstOfMarch + 1500us);
  put.setTimestamp(9, lastInstant);
  EXPECT_EQ(put.executeUpdate(), 1);
  conn.commit();

  const ResultSet row = firstRow("SELECT * FROM t");
  EXPECT_EQ(row.getInt(1), -1);
  EXPECT_TRUE(row.getBoolean(2));
  EXPECT_EQ(row.getLong(3), std::numeric_limits<std::int64_t>::min());
  EXPECT_EQ(row.getDouble(4), 0.1);
  EXPECT_EQ(row.getDecimal(5).toString(), "-19.90");
  EXPECT_EQ(row.getString(6), "it's 首页 \\n ?");
  EXPECT_EQ(row.getBytes(7), bytes);
  EXPECT_EQ(row.getDate(8), firstOfMarch + 1ms);
  EXPECT_EQ(row.getTimestamp(9), lastInstant);
}

TEST_F(Binds, NullFitsEveryColumnButTheKey) {
  for (int index = 1; index <= 9; ++index) put.setNull(index);
  EXPECT_SQL_ERROR(218, put.executeUpdate());
  put.setInt(1, 1);
  put.executeUpdate();
  EXPECT_EQ(rows("SELECT * FROM t"), Lines{"1|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL"});
}

TEST_F(Binds, KeepTheirValuesUntilCleared) {
  PreparedStatement sum = conn.prepareStatement("SELECT ? + ?");
  sum.setInt(1, 1);
  EXPECT_SQL_ERROR(2004, sum.executeQuery());
  sum.setInt(2, 2);
  EXPECT_EQ(rowsOf(sum.executeQuery()), Lines{"3"});
  sum.setInt(2, 5);
  EXPECT_EQ(rowsOf(sum.executeQuery()), Lines{"6"});
  sum.clearParameters();
  EXPECT_SQL_ERROR(2004, sum.executeQuery());
}

TEST_F(Binds, AnIndexOutOfRangeThrows) {
  EXPECT_SQL_ERROR(2003, put.setInt(0, 1));
  EXPECT_SQL_ERROR(2003, put.setNull(10));
}

TEST_F(Binds, APlainStatementHasNone) { EXPECT_SQL_ERROR(2004, rows("SELECT ?")); }

TEST_F(Binds, NumberedOnesMayRepeat) {
  EXPECT_EQ(std::get<0>(*conn.query<int>("SELECT :2 * :2 - :1", 1, 5).begin()), 24);
}

TEST_F(Binds, MayChangeTypeBetweenRuns) {
  PreparedStatement find = conn.prepareStatement("SELECT n FROM numbers WHERE n = ?");
  const auto found = [&](const auto& value) {
    find.set(1, value);
    return rowsOf(find.executeQuery());
  };
  EXPECT_EQ(found(1), Lines{"1"});
  EXPECT_EQ(found(2.0), Lines{"2"});
  EXPECT_EQ(found(2.5), Lines{});
  EXPECT_EQ(found(nullptr), Lines{});
  EXPECT_EQ(found(Decimal("3.00")), Lines{"3"});
  EXPECT_EQ(found(4'294'967'297), Lines{});  // This value would be 1 if truncated to 32 bits.
  EXPECT_SQL_ERROR(203, found("4"));
  EXPECT_EQ(found(5), Lines{"5"});
}

TEST_F(Binds, ChangingOneLeavesAnOpenResultAlone) {
  PreparedStatement select = conn.prepareStatement("SELECT ? FROM numbers WHERE n > ?");
  select.setString(1, "before");
  select.setInt(2, 3);
  ResultSet result = select.executeQuery();
  select.setString(1, "after");
  select.setInt(2, 0);
  EXPECT_EQ(rowsOf(result), (Lines{"before", "before"}));
}

TEST_F(Binds, ConvertToTheColumnOnlyIfTheyFit) {
  const std::string_view sql = "UPSERT INTO t (k, price, born) VALUES (?, ?, ?)";
  EXPECT_EQ(conn.execute(sql, 2.0, 3, "2024-03-01"), 1);
  EXPECT_SQL_ERROR(203, conn.execute(sql, 1.5, 3, nullptr));
  EXPECT_SQL_ERROR(203, conn.execute(sql, 4'294'967'297, 3, nullptr));
  EXPECT_SQL_ERROR(206, conn.execute(sql, 1, 10'000, nullptr));
  EXPECT_SQL_ERROR(201, conn.execute(sql, 1, 3, "2024-02-30"));
  EXPECT_EQ(rows("SELECT k, price, born FROM t"), Lines{"2|3.00|2024-03-01 00:00:00.000"});
}

TEST_F(Binds, TextMustBeUtf8) {
  EXPECT_ANY_SQL_ERROR(conn.execute("UPSERT INTO t (k, note) VALUES (1, ?)", "caf\xE9"));
}

TEST_F(Binds, LimitAndOffsetAreReadOnEachRun) {
  PreparedStatement page =
      conn.prepareStatement("SELECT n FROM numbers ORDER BY n DESC LIMIT ? OFFSET ?");
  const auto pageOf = [&](std::optional<int> limit, int offset) {
    page.set(1, limit);
    page.set(2, offset);
    return rowsOf(page.executeQuery());
  };
  EXPECT_EQ(pageOf(2, 0), (Lines{"5", "4"}));
  EXPECT_EQ(pageOf(1, 2), Lines{"3"});
  EXPECT_EQ(pageOf(0, 0), Lines{});
  EXPECT_EQ(pageOf(-1, 3), (Lines{"2", "1"}));
  EXPECT_EQ(pageOf(std::nullopt, 4), Lines{"1"});
}

TEST_F(Binds, KeyRangesAreFilledInOnEachRun) {
  PreparedStatement select = conn.prepareStatement(
      "SELECT n FROM numbers WHERE n BETWEEN ? AND ? OR n IN (?, ?) ORDER BY n");
  const auto found = [&](const std::array<int, 4>& values) {
    for (int i = 0; i < 4; ++i) select.setInt(i + 1, values[i]);
    return rowsOf(select.executeQuery());
  };
  EXPECT_EQ(found({1, 2, 5, 4}), (Lines{"1", "2", "4", "5"}));
  EXPECT_EQ(found({4, 2, 3, 3}), Lines{"3"});
  EXPECT_EQ(found({2, 3, 3, 9}), (Lines{"2", "3"}));
}

TEST_F(Binds, ExecuteAndQueryTakeCppValues) {
  const std::vector bytes = {std::byte{7}};
  conn.execute("UPSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", std::uint8_t{1}, false,
               std::optional<int>(), 0.5F, Decimal(1999, 2), std::string("a"), bytes, firstOfMarch,
               firstOfMarch + 1ns);

  auto result =
      conn.query<short, bool, std::optional<long>, float, Decimal, std::string,
                 std::vector<std::byte>, Date, Timestamp>("SELECT * FROM t WHERE k = ?", 1);
  const decltype(result)::Row expected(1, false, std::nullopt, 0.5F, Decimal("19.99"), "a", bytes,
                                       firstOfMarch, firstOfMarch + 1ns);
  EXPECT_EQ(*result.begin(), expected);
}

TEST_F(Binds, AnUnsignedValueBeyondBigintKeepsItsValue) {
  const auto largest = std::numeric_limits<std::uint64_t>::max();
  EXPECT_EQ(std::get<0>(*conn.query<std::string>("SELECT ?", largest).begin()),
            "18446744073709551615");
}

TEST_F(Binds, QueryWalksItsRowsOnce) {
  auto result = conn.query<int>("SELECT n FROM numbers WHERE n > ? ORDER BY n", 2);
  std::vector<int> seen;
  for (const auto [n] : result) seen.push_back(n);
  EXPECT_EQ(seen, (std::vector{3, 4, 5}));
  EXPECT_TRUE(result.begin() == result.end());
}

TEST_F(Binds, QueryAndExecuteCheckTheirArguments) {
  EXPECT_SQL_ERROR(2004, conn.execute("DELETE FROM numbers WHERE n = ?"));
  EXPECT_SQL_ERROR(2003, conn.execute("DELETE FROM numbers WHERE n = ?", 1, 2));
  EXPECT_ANY_SQL_ERROR(*conn.query<int, int>("SELECT n FROM numbers").begin());
}

}  // namespace
}  // namespace bennu::test
