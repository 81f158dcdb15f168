#pragma once

#include <bennu/bennu.h>

#include <future>
#include <optional>
#include <string_view>

#include "support/result_text.h"

namespace bennu::test {

// Runs a statement on a thread of its own, for tests in which it has to wait for a lock. The
// connection must not be used until finish() has returned.
class WaitingStatement {
 public:
  // Starts the statement, and expects that it does not end within a short time.
  WaitingStatement(Connection& connection, std::string_view sql);
  WaitingStatement(const WaitingStatement&) = delete;
  WaitingStatement& operator=(const WaitingStatement&) = delete;
  // Cancels the statement if it is still running.
  ~WaitingStatement();

  void cancel() { statement_.cancel(); }
  // Waits for the statement, and returns its rows, "count N" or "error N".
  Lines finish() { return outcome_.get(); }

 private:
  Statement statement_;
  std::future<Lines> outcome_;
};

}  // namespace bennu::test
