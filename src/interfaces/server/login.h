// A connection's first messages: TLS, the startup parameters, and the password.
#pragma once

#include <map>
#include <variant>

#include "interfaces/server/channel.h"
#include "interfaces/server/users.h"

namespace bennu::server {

// What names a session to a client that wants to cancel its statement.
struct CancelKey {
  std::int32_t processId = 0;
  std::int32_t secret = 0;

  bool operator==(const CancelKey&) const = default;
};

struct Startup {
  std::string user;
  std::string database;
  std::map<std::string, std::string> settings;
};

struct TlsPolicy {
  bool isOffered = false;
  bool isRequired = false;
};

// These throw a FatalError for a client that may not go on.
[[nodiscard]] std::variant<Startup, CancelKey> readStartup(Channel& channel, TlsPolicy tls);
[[nodiscard]] User authenticate(Channel& channel, const ServerOptions& options,
                                const std::string& name);

}  // namespace bennu::server
