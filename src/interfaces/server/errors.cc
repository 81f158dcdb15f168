#include "interfaces/server/errors.h"

namespace bennu::server {

ClientError::ClientError(const SQLException& error)
    : std::runtime_error(fmt::format("{} (error {})", error.getReason(), error.getErrorCode())),
      details(error.getDetails()) {}

void failSetUp(const std::string& reason) {
  constexpr int badProperty = 9003;
  throw SQLException(badProperty, "22023", reason);
}

void failProtocol(std::string_view reason) {
  throw FatalError(states::protocolViolation,
                   fmt::format("The client broke the protocol: {}.", reason));
}

}  // namespace bennu::server
