#pragma once

#include "support/result_text.h"
#include "support/sql_errors.h"
#include "support/temporary_directory.h"

#include <bennu/bennu.h>
#include <gtest/gtest.h>

#include <string_view>

namespace bennu::test {

// A fixture with a new database on disk, and a connection to it with autocommit off.
class DatabaseTest : public testing::Test {
 protected:
  DatabaseTest();

  // Runs the statements of `script` on `conn`, and commits.
  void given(std::string_view script);
  // Creates and commits the table NUMBERS, whose key N runs from 1 to `count`.
  void givenNumbers(int count);

  // rows() returns a query's rows as `conn` sees them, and committedRows() as other connections do.
  [[nodiscard]] Lines rows(std::string_view sql);
  [[nodiscard]] Lines committedRows(std::string_view sql) const;
  // Runs a query on `conn`, and returns the result set positioned on its first row.
  [[nodiscard]] ResultSet firstRow(std::string_view sql);

  TemporaryDirectory directory;
  Database database;
  Connection conn;
};

}  // namespace bennu::test
