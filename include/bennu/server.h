// Serves a database on PostgreSQL's protocol. It is in a library of its own, bennu::server.
#pragma once

#include <bennu/database.h>
#include <bennu/export.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace bennu {

enum class Role : std::uint8_t {
  Read,
  Write,  // Changes rows and definitions.
  Admin,  // Also names the server's files, loads code, and sees everyone's statements.
};

struct ServerOptions {
  // Any but a loopback address needs a users file and TLS.
  std::string host = "127.0.0.1";
  std::uint16_t port = 8765;  // Zero picks a free one.

  // Give one of these two. With `trust` there are no passwords, and everyone is an admin.
  std::string usersFile;
  bool trust = false;

  // PEM files. With them, a client on loopback may use TLS, and any other must.
  std::string tlsCertificate;
  std::string tlsKey;
  // Whether a client on loopback must too.
  bool requiresTls = false;

  // Serves Database::getMetrics() over HTTP, on the same host and to anyone.
  std::optional<std::uint16_t> metricsPort;

  std::size_t maxConnections = 2000;
  std::chrono::milliseconds loginTimeout = std::chrono::seconds(30);
};

// It listens from its construction on, and gives each client a thread and a Connection.
class BENNU_API Server {
 public:
  // `database` must outlive it. Throws SQLException if the options are unsafe, or it cannot listen.
  Server(const Database& database, const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Cancels what is running, rolls back what is pending, and waits for every client's thread.
  ~Server();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::optional<std::uint16_t> metricsPort() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// Adds a user to the file, or replaces the one of that name. It creates a missing file, and stores
// only a verifier of the password. A running server sees the change at the next login.
BENNU_API void addUser(const std::string& usersFile, std::string_view name,
                       std::string_view password, Role role, std::string_view tenant = {});

}  // namespace bennu
