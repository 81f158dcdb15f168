#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <optional>
#include <stdexcept>

#include "support/database_test.h"

namespace bennu::test {
namespace {

using testing::ElementsAre;

class UserFunctions : public DatabaseTest {};

TEST_F(UserFunctions, TakeTheirSignatureFromCpp) {
  database.registerFunction("initial", [](std::string_view name) { return name.substr(0, 1); });
  database.registerFunction("or_else", [](std::optional<std::int64_t> value, std::int32_t other) {
    return value.value_or(other);
  });
  database.registerFunction("half",
                            [](double x) { return x < 0 ? std::nullopt : std::optional(x / 2); });
  database.registerFunction("next_day", [](Date day) { return Date(day + std::chrono::days(1)); });
  EXPECT_THAT(rows("SELECT initial('wren'), initial(NULL), or_else(NULL, 3), half(3), half(-1), "
                   "DAYOFMONTH(next_day(DATE '2024-02-28'))"),
              ElementsAre("w|NULL|3|1.5|NULL|29"));
  EXPECT_SQL_ERROR(203, rows("SELECT half('x')"));
  EXPECT_SQL_ERROR(6001, rows("SELECT half(1, 2)"));
  EXPECT_SQL_ERROR(6002, database.registerFunction("HALF", [] { return 1; }));
  EXPECT_SQL_ERROR(6002, database.registerFunction("upper", [] { return 1; }));
  EXPECT_THAT(columnsOf(conn.getMetaData().getFunctions({}, {}, "HAL%"), {"FUNCTION_NAME"}),
              ElementsAre("HALF"));
}

TEST_F(UserFunctions, AVolatileOneIsCalledForEachRow) {
  givenNumbers(5000);
  std::atomic<std::int64_t> calls = 0;
  database.registerFunction("ticket", [&] { return ++calls; }, Determinism::Volatile);
  EXPECT_THAT(rows("SELECT COUNT(DISTINCT ticket()) FROM numbers"), ElementsAre("5000"));
}

TEST_F(UserFunctions, AnExceptionFailsOnlyItsStatement) {
  givenNumbers(20'000);
  database.registerFunction("picky", [](std::int64_t n) {
    return n == 15'000 ? throw std::runtime_error("not that one") : n;
  });
  conn.execute("DELETE FROM numbers WHERE n = 1");
  EXPECT_SQL_ERROR_SAYS("not that one", conn.execute("DELETE FROM numbers WHERE picky(n) > 0"));
  conn.commit();
  EXPECT_THAT(committedRows("SELECT COUNT(*) FROM numbers"), ElementsAre("19999"));
  EXPECT_SQL_ERROR(9001, conn.execute("CREATE INDEX i ON numbers (n + picky(1))"));
}

struct SumOfSquares {
  std::int64_t sum = 0;

  void add(std::int64_t value) { sum += value * value; }
  void merge(const SumOfSquares& other) { sum += other.sum; }
  [[nodiscard]] std::int64_t finish() const { return sum; }
};

TEST_F(UserFunctions, AnAggregateWorksInGroupsAndWindows) {
  givenNumbers(30'000);
  database.registerAggregate<SumOfSquares>("squares");
  EXPECT_EQ(rows("SELECT n % 7, squares(NULLIF(n, 5)) FROM numbers GROUP BY 1 ORDER BY 1"),
            rows("SELECT n % 7, SUM(NULLIF(n, 5) * n) FROM numbers GROUP BY 1 ORDER BY 1"));
  EXPECT_THAT(
      rows("SELECT squares(n) OVER (ORDER BY n ROWS 1 PRECEDING) FROM numbers WHERE n <= 3"),
      ElementsAre("1", "5", "13"));
}

TEST(NativeFunctions, ComeOnlyFromTheFolderThatTheOpenerNames) {
  const TemporaryDirectory directory;
  const TemporaryDirectory folder;
  std::filesystem::copy(BENNU_FUNCTIONS, folder.path() / "text.so");
  const std::string url = directory.url() + ";FunctionPath=" + folder.path().string();
  const auto create = [](Connection& conn, std::string_view library) {
    conn.execute(
        "CREATE FUNCTION repeated(VARCHAR, INTEGER DEFAULTVALUE = 2 MAXVALUE = 20) RETURNS VARCHAR "
        "AS 'repeated' USING LIBRARY ?",
        library);
  };

  Connection conn = DriverManager::getConnection(url);
  EXPECT_ANY_SQL_ERROR(create(conn, BENNU_FUNCTIONS));
  EXPECT_ANY_SQL_ERROR(create(conn, "../" + folder.path().filename().string() + "/text.so"));
  create(conn, "text.so");
  EXPECT_SQL_ERROR(6002, create(conn, "text.so"));
  EXPECT_THAT(rowsOf(conn, "SELECT repeated('ab', 3), repeated('c'), repeated(NULL)"),
              ElementsAre("ababab|cc|NULL"));
  EXPECT_SQL_ERROR_SAYS("unlucky", rowsOf(conn, "SELECT repeated('a', 13)"));
  EXPECT_SQL_ERROR(213, rowsOf(conn, "SELECT repeated('a', 21)"));
  conn.close();

  std::filesystem::remove(folder.path() / "text.so");
  for (const std::string& reopened : {directory.url(), url}) {
    conn = DriverManager::getConnection(reopened);
    EXPECT_THAT(
        rowsOf(conn, "SELECT function_name, jar_path FROM SYSTEM.\"FUNCTION\" WHERE num_args = 2"),
        ElementsAre("REPEATED|text.so"));
    EXPECT_SQL_ERROR_SAYS("text.so", rowsOf(conn, "SELECT repeated('a')"));
    conn.close();
  }
  conn = DriverManager::getConnection(url);
  conn.execute("DROP FUNCTION repeated");
  EXPECT_SQL_ERROR(6001, rowsOf(conn, "SELECT repeated('a')"));
}

}  // namespace
}  // namespace bennu::test
