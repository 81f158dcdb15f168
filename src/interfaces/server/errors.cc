#include "interfaces/server/errors.h"

namespace bennu::server {

ClientError::ClientError(const SQLException& error)
    : std::runtime_error(fmt::format("{} (error {})", error.getReason(), error.getErrorCode())),
      details(error.getDetails()) {}

void failProtocol(std::string_view reason) {
  throw FatalError(states::protocolViolation,
                   fmt::format("The client broke the protocol: {}.", reason));
}

}  // namespace bennu::server
