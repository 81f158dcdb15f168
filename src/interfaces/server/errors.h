#pragma once

#include <bennu/sql_exception.h>
#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace bennu::server {

// An error as a client is told it.
struct ClientError : std::runtime_error {
  ClientError(std::string_view sqlState, const std::string& message)
      : std::runtime_error(message), state(sqlState) {}
  // With PostgreSQL's SQLSTATE for it, and its own code in the message.
  explicit ClientError(const SQLException& error);

  std::string state;
  int code = 0;              // Bennu's, if it is one of the engine's.
  std::size_t position = 0;  // In characters from 1, or zero.
  std::string_view routine;  // PostgreSQL's, where drivers act on that.
};

// One that ends the connection.
struct FatalError : ClientError {
  using ClientError::ClientError;
};

template <typename... Args>
[[noreturn]] void refuse(std::string_view state, fmt::format_string<Args...> format,
                         Args&&... args) {
  throw ClientError(state, fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] void failProtocol(std::string_view reason);

namespace states {
inline constexpr std::string_view badBinary = "22P03";
inline constexpr std::string_view badParameter = "22023";
inline constexpr std::string_view badText = "22P02";
inline constexpr std::string_view notSupported = "0A000";
inline constexpr std::string_view pastLimit = "54000";
inline constexpr std::string_view protocolViolation = "08P01";
inline constexpr std::string_view syntax = "42601";
}  // namespace states

}  // namespace bennu::server
