#pragma once

#include <bennu/sql_exception.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace bennu::server {

// An error in the form in which it is sent to a client.
struct ClientError : std::runtime_error {
  ClientError(std::string_view sqlState, const std::string& message)
      : std::runtime_error(message), details{.postgresState = std::string(sqlState)} {}
  // Appends Bennu's error number to the message.
  explicit ClientError(const SQLException& error);

  ErrorDetails details;
  std::size_t position = 0;  // The position in the SQL, in characters from 1, or zero for none.
  std::string_view routine;  // The name of PostgreSQL's routine, if drivers act on that name.
};

// An error that ends the connection.
struct FatalError : ClientError {
  using ClientError::ClientError;
};

// Throws a ClientError with the given SQLSTATE.
template <typename... Args>
[[noreturn]] void refuse(std::string_view state, fmt::format_string<Args...> format,
                         Args&&... args) {
  throw ClientError(state, fmt::format(format, std::forward<Args>(args)...));
}

// Throws a FatalError that reports a protocol violation by the client.
[[noreturn]] void failProtocol(std::string_view reason);

// Throws BadProperty, for a mistake in the server's options or in a file that they name.
[[noreturn]] void failSetUp(const std::string& reason);

namespace states {
inline constexpr std::string_view notSupported = "0A000";
inline constexpr std::string_view pastLimit = "54000";
inline constexpr std::string_view protocolViolation = "08P01";
inline constexpr std::string_view syntax = "42601";
}  // namespace states

}  // namespace bennu::server
