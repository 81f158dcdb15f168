#pragma once

#include <bennu/files.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/eventually.h"
#include "support/result_text.h"
#include "support/sql_errors.h"
#include "support/store_proxy.h"
#include "support/temporary_directory.h"

namespace bennu::test {

// A fixture with an empty prefix in a bucket, which is reached through a proxy. Each name of a
// machine stands for a LocalFolder.
class BucketTest : public testing::Test {
 protected:
  static constexpr int ioError = 101;
  static constexpr int cannotOpen = 103;
  static constexpr int corruption = 9004;

  BucketTest() {
    enableFiles();
    proxy.use();
  }

  [[nodiscard]] std::string urlOn(std::string_view machine,
                                  std::string_view properties = "") const {
    return fmt::format("bennu:{};AutoCommit=true;LocalFolder={};{}", place,
                       (machines.path() / machine).string(), properties);
  }
  [[nodiscard]] Connection open(std::string_view machine, std::string_view properties = "") const {
    return DriverManager::getConnection(urlOn(machine, properties));
  }

  static void run(Connection& connection, std::string_view script) {
    for (const ScriptStatement& statement : splitScript(script)) connection.execute(statement.sql);
  }

  // Creates the table WIDE, with keys from 0 and about 200 bytes in each row that do not compress.
  static void createWideTable(Connection& connection, int rows) {
    connection.execute("CREATE TABLE wide (k BIGINT PRIMARY KEY, v VARCHAR)");
    std::string value = "''";
    for (const char salt : std::string_view("abcdef"))
      value += fmt::format(" || ENCODE_BINARY(MD5(k || '{}'), 'HEX')", salt);
    connection.execute(fmt::format(
        "UPSERT INTO wide SELECT k, {} FROM generate_series(0, {}) AS g (k)", value, rows - 1));
  }

  [[nodiscard]] static bool comesTo(Connection& connection, std::string_view sql,
                                    const Lines& rows) {
    return eventually([&] {
      try {
        return rowsOf(connection, sql) == rows;
      } catch (const SQLException&) {
        return false;
      }
    });
  }

  // Makes every request whose target contains `text` meet a fault.
  void failRequests(StoreFault fault, const std::string& text = "") {
    proxy.setRule(
        [=](const StoreRequest& request) { return request.has(text) ? fault : StoreFault::None; });
  }

  [[nodiscard]] static std::ptrdiff_t countOf(const std::vector<StoreRequest>& requests,
                                              std::string_view method, std::string_view text) {
    return std::ranges::count_if(requests, [&](const StoreRequest& each) {
      return each.method == method && each.has(text);
    });
  }

  StoreProxy proxy;
  std::string place = newBucketUrl();
  TemporaryDirectory machines;
};

}  // namespace bennu::test
