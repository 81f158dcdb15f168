// The two ways in which the runner reaches a database.
#pragma once

#include "slt/record.h"

#include <bennu/bennu.h>

#include <memory>
#include <stdexcept>

namespace bennu::slt {

// Values are spelled as the cases spell them.
struct Answer {
  int columnCount = 0;
  std::vector<Row> rows;
  std::int64_t updateCount = -1;
};

// The database's error for a statement.
struct Refusal : std::runtime_error {
  Refusal(int errorCode, const std::string& message) : runtime_error(message), code(errorCode) {}

  int code;
};

// One connection.
class Client {
 public:
  Client() = default;
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  virtual ~Client() = default;

  // Runs any statement to its end. Throws Refusal.
  virtual Answer run(const std::string& sql) = 0;
};

[[nodiscard]] inline std::string cellOf(std::string_view text, bool isNull) {
  if (isNull) return "NULL";
  return text.empty() ? "(empty)" : std::string(text);
}

[[nodiscard]] std::unique_ptr<Client> libraryClient(Connection connection);
// Through libpq, to a server of its own on loopback.
[[nodiscard]] std::unique_ptr<Client> serverClient(const std::string& url);

}  // namespace bennu::slt
