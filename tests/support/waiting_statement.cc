#include "support/waiting_statement.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <chrono>

namespace bennu::test {

WaitingStatement::WaitingStatement(Connection& connection, std::string_view sql)
    : statement_(connection.createStatement()) {
  outcome_ = std::async(std::launch::async, [this, text = std::string(sql)]() -> Lines {
    try {
      if (statement_.execute(text)) return rowsOf(statement_.getResultSet());
      return {fmt::format("count {}", statement_.getUpdateCount())};
    } catch (const SQLException& error) {
      return {fmt::format("error {}", error.getErrorCode())};
    }
  });
  EXPECT_EQ(outcome_.wait_for(std::chrono::milliseconds(150)), std::future_status::timeout)
      << "This did not wait: " << sql;
}

WaitingStatement::~WaitingStatement() {
  if (outcome_.valid()) cancel();
}

}  // namespace bennu::test
