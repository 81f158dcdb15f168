// The users file, which is JSON that holds a secret and each user's role, tenant and verifier.
#pragma once

#include <bennu/server.h>

#include "interfaces/server/scram.h"

namespace bennu::server {

struct User {
  Role role = Role::Read;
  std::string tenant;
  std::vector<Verifier> verifiers;
};

// Reads a user from the file. For an unknown name, returns a user that no password matches. Throws
// SQLException if the file cannot be read.
[[nodiscard]] User findUser(const std::string& usersFile, const std::string& name);

}  // namespace bennu::server
