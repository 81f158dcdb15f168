// Handles a connection's first messages: TLS, the startup parameters and authentication.
#pragma once

#include <map>
#include <variant>

#include "interfaces/server/channel.h"
#include "interfaces/server/users.h"

namespace bennu::server {

// The key with which a client identifies a session whose statement it wants to cancel.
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

// These throw a FatalError if the client may not continue.
[[nodiscard]] std::variant<Startup, CancelKey> readStartup(Channel& channel, TlsPolicy tls);
[[nodiscard]] User authenticate(Channel& channel, const ServerOptions& options,
                                const std::string& name);

}  // namespace bennu::server
