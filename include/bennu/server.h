// Serves a database over PostgreSQL's wire protocol. The server is in a separate library,
// bennu::server.
#pragma once

#include <bennu/database.h>
#include <bennu/export.h>

#include <bennu/dialect.h>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace bennu {

// A role determines what a user of the server may do.
enum class Role : std::uint8_t {
  Read,
  Write,  // The user may also change rows and definitions.
  Admin,  // The user may also name files on the server, load code, and see all users' statements.
  None,   // The user may do only what GRANT allows.
};

struct ServerOptions {
  // The address to listen on. Any address other than loopback requires a users file and TLS.
  std::string host = "127.0.0.1";
  std::uint16_t port = 8765;  // Zero picks a free port.

  // Set exactly one of `usersFile` and `trust`. With `trust`, no password is required and every
  // user is an admin.
  std::string usersFile;
  bool trust = false;

  // The paths of two PEM files. If they are set, a client on loopback may use TLS, and every other
  // client must.
  std::string tlsCertificate;
  std::string tlsKey;
  // Whether a client on loopback must also use TLS.
  bool requiresTls = false;

  // If a port is set, the server also serves Database::getMetrics() over HTTP there, with no
  // password and no TLS. It therefore listens on loopback, whatever `host` is, unless it is given
  // an address of its own.
  std::optional<std::uint16_t> metricsPort;
  std::string metricsHost;

  std::size_t maxConnections = 2000;
  std::chrono::milliseconds loginTimeout = std::chrono::seconds(30);

  Dialect dialect = Dialect::Postgres;

  // If this is set, the server is a standby. The function must make the database writable, as
  // Database::promote() does. Server::promote() calls it, and so does an admin's pg_promote().
  std::function<void()> promote;
};

// A server that starts listening when it is constructed. Each client gets its own thread and its
// own Connection.
class BENNU_API Server {
 public:
  // `database` must outlive the server. Throws SQLException if the options are unsafe, or if the
  // server cannot listen.
  Server(const Database& database, const ServerOptions& options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  // Cancels running statements, rolls back pending writes, and waits for every client's thread.
  ~Server();

  // Reads the certificate and its key again, for the connections that follow, and checks the users
  // file. Throws SQLException, and keeps the old certificate, if any of them is unusable.
  void reload();

  // Makes a standby the writer. The sessions that were open can only read, so each is ended once
  // its
  // statement has finished. Does nothing if the server is not a standby.
  void promote();

  [[nodiscard]] std::uint16_t port() const;
  [[nodiscard]] std::optional<std::uint16_t> metricsPort() const;

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

// Adds a user to `usersFile`, or replaces the user of that name. Creates the file if it is missing.
// The file stores a verifier of the password, and never the password itself. A running server sees
// the change at the next login.
BENNU_API void addUser(const std::string& usersFile, std::string_view name,
                       std::string_view password, Role role, std::string_view tenant = {});

}  // namespace bennu
