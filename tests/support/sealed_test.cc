#include "support/sealed_test.h"

#include <algorithm>

namespace bennu::test {

SealedTest::SealedTest(std::string properties)
    : url_(directory.url() + ";AutoCommit=true;Durability=process" + std::move(properties)),
      connection_(connect()) {
  run("CREATE TABLE numbers (n INTEGER PRIMARY KEY) COLUMNAR = FALSE");
  run("UPSERT INTO numbers VALUES (0)");
  for (int count = 1; count < numbers; count *= 2) {
    conn().execute("UPSERT INTO numbers SELECT n + ? FROM numbers WHERE n < ?", count,
                   numbers - count);
  }
}

Connection SealedTest::connect() const { return DriverManager::getConnection(url_); }

void SealedTest::reopen() {
  close();
  connection_ = connect();
}

void SealedTest::expectSameAsRows(const std::string& rest) {
  SCOPED_TRACE(rest);
  Lines actual = rows("SELECT " + rest);
  Lines expected = rows("SELECT /*+ NO_COLUMNAR */ " + rest);
  if (rest.find("ORDER BY") == std::string::npos) {
    std::ranges::sort(actual);
    std::ranges::sort(expected);
  }
  EXPECT_EQ(actual, expected);
  EXPECT_GT(countsOf("SELECT " + rest).fromSegments, 0);
}

}  // namespace bennu::test
