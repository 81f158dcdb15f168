// The users file: JSON with a secret, and with each user's role, tenant and verifier.
#pragma once

#include <bennu/server.h>

#include "interfaces/server/scram.h"

namespace bennu::server {

struct User {
  Role role = Role::Read;
  std::string tenant;
  Verifier verifier;
};

// A name that the file lacks gives a user that no password fits. Throws SQLException if the file
// cannot be read.
[[nodiscard]] User findUser(const std::string& usersFile, const std::string& name);

// For a fault in the options or the files that they name.
[[noreturn]] void failSetUp(const std::string& reason);

}  // namespace bennu::server
