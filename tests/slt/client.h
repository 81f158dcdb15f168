// The two ways in which the runner reaches a database: through the library, or through the server.
#pragma once

#include "slt/record.h"

#include <bennu/bennu.h>

#include <memory>
#include <stdexcept>

namespace bennu::slt {

// The result of a statement. Values are formatted as they are in the .slt files.
struct Answer {
  int columnCount = 0;
  std::vector<Row> rows;
  std::int64_t updateCount = -1;
};

// The error with which the database rejected a statement.
struct Refusal : std::runtime_error {
  Refusal(int errorCode, const std::string& message) : runtime_error(message), code(errorCode) {}

  int code;
};

// One connection to the database under test.
class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  // Runs any statement to completion. Throws Refusal if the statement fails.
  virtual Answer run(const std::string& sql) = 0;
};

[[nodiscard]] inline std::string cellOf(std::string_view text, bool isNull) {
  if (isNull) return "NULL";
  return text.empty() ? "(empty)" : std::string(text);
}

[[nodiscard]] std::unique_ptr<Client> libraryClient(Connection connection);
// Starts a server for `url` on loopback, and returns a libpq client that is connected to it.
[[nodiscard]] std::unique_ptr<Client> serverClient(const std::string& url);

}  // namespace bennu::slt
