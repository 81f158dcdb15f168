#pragma once

#include <bennu/bennu.h>
#include <gmock/gmock.h>

#include <functional>
#include <optional>
#include <string>

#include "support/eventually.h"
#include "support/result_text.h"
#include "support/scan_counts.h"
#include "support/temporary_directory.h"

namespace bennu::test {

// A fixture for tables that are large enough to have segments. It has a database on disk with
// autocommit on, and the table NUMBERS, which is never sealed and whose N runs from 0 to 99,999.
class SealedTest : public testing::Test {
 protected:
  static constexpr int numbers = 100'000;

  // `properties` are added to the URL, each after a semicolon.
  explicit SealedTest(std::string properties = ";ChunkRows=8192");

  [[nodiscard]] Connection& conn() { return *connection_; }
  [[nodiscard]] Connection connect() const;
  void close() { connection_.reset(); }
  void reopen();

  std::int64_t run(std::string_view sql) { return conn().execute(sql); }
  [[nodiscard]] Lines rows(std::string_view sql) { return rowsOf(conn(), sql); }
  [[nodiscard]] ScanCounts countsOf(std::string_view sql) { return scanCountsOf(conn(), sql); }

  // Expects that SELECT `rest` reads segments, and returns the same rows as it does from row
  // storage. The order is compared only if the query has an ORDER BY.
  void expectSameAsRows(const std::string& rest);

  TemporaryDirectory directory;

 private:
  std::string url_;
  std::optional<Connection> connection_;
};

}  // namespace bennu::test
