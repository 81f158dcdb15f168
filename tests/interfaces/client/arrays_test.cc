#include <gmock/gmock.h>

#include "support/database_test.h"
#include "support/sql_errors.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;
using Arrays = DatabaseTest;

TEST_F(Arrays, GoInAndComeOutAsTheirColumnsType) {
  given(
      "CREATE TABLE t (id INTEGER PRIMARY KEY, prices DECIMAL(5, 2) ARRAY, tags VARCHAR[], days "
      "DATE ARRAY)");
  const Date day{std::chrono::days(3)};
  conn.execute("UPSERT INTO t VALUES (1, ?, ?, ?)", std::vector{1, 25},
               Array{std::optional("a'b"), std::optional<const char*>()}, std::vector{day});

  const ResultSet row = firstRow("SELECT prices, tags, days FROM t");
  EXPECT_EQ(row.getString(1), "[1.00, 25.00]");
  EXPECT_THAT(row.getArray(1).toVector<double>(), ElementsAre(1, 25));
  EXPECT_THAT(row.getArray("tags").toVector<std::optional<std::string>>(),
              ElementsAre("a'b", std::nullopt));
  EXPECT_EQ(row.get<Array>(3).get<Date>(1), day);
  EXPECT_EQ(row.getMetaData().getColumnType(2), Types::ArrayBase + Types::Varchar);
  EXPECT_SQL_ERROR(203, row.getArray(2).get<int>(1));
  EXPECT_SQL_ERROR(2003, row.getArray(2).get<std::string>(3));
  EXPECT_SQL_ERROR(206, conn.execute("UPSERT INTO t VALUES (1, ?)", std::vector{1000}));
}

TEST_F(Arrays, ABoundOneIsAListOfKeys) {
  givenNumbers(10);
  PreparedStatement select =
      conn.prepareStatement("SELECT n FROM numbers WHERE n = ANY(?) ORDER BY n");
  select.setArray(1, {7, 2, 70});
  EXPECT_THAT(rowsOf(select.executeQuery()), ElementsAre("2", "7"));
  select.setArray(1, {});
  EXPECT_THAT(rowsOf(select.executeQuery()), ElementsAre());
  EXPECT_THAT(planOf(conn, "SELECT n FROM numbers WHERE n = ANY(ARRAY[1, 2])"),
              testing::HasSubstr("POINT LOOKUP ON 2 KEYS"));
}

}  // namespace
}  // namespace bennu::test
