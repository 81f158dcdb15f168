#pragma once

#include "support/result_text.h"
#include "support/sql_errors.h"
#include "support/temporary_directory.h"

#include <bennu/bennu.h>
#include <gtest/gtest.h>

#include <string_view>

namespace bennu::test {

// A test with a new database on disk and a connection to it, on which autocommit is off.
class DatabaseTest : public testing::Test {
 protected:
  DatabaseTest();

  // Runs the statements of `script` on `conn`, and commits.
  void given(std::string_view script);
  // Commits the table NUMBERS, whose key N runs from 1 to `count`.
  void givenNumbers(int count);

  // The rows of a query as `conn` sees them, and as everyone else does.
  [[nodiscard]] Lines rows(std::string_view sql);
  [[nodiscard]] Lines committedRows(std::string_view sql) const;
  // The result of a query on `conn`, moved to its first row.
  [[nodiscard]] ResultSet firstRow(std::string_view sql);

  TemporaryDirectory directory;
  Database database;
  Connection conn;
};

}  // namespace bennu::test
