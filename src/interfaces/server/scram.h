// SCRAM-SHA-256, as specified by RFC 5802 and RFC 7677.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bennu::server {

[[nodiscard]] std::string randomBytes(std::size_t count);

// The salt and keys that are stored in place of a password.
struct Verifier {
  static constexpr int defaultIterations = 4096;

  // A client applies SASLprep to a password, unless that has a character that Unicode 3.2 lacks or
  // forbids. So this returns a verifier for each form, if they differ. Both have the same salt.
  [[nodiscard]] static std::vector<Verifier> ofPassword(std::string_view password);
  // Returns a verifier that no password matches. Its salt is the same each time for a given name,
  // so that a client cannot tell that the user does not exist.
  [[nodiscard]] static Verifier ofUnknownUser(std::string_view secret, std::string_view name);
  // These read and write PostgreSQL's text form of a verifier.
  [[nodiscard]] static std::optional<Verifier> parse(std::string_view text);
  [[nodiscard]] std::string toString() const;

  int iterations = defaultIterations;
  std::string salt;
  std::string storedKey;
  std::string serverKey;
};

struct ChannelBinding {
  std::string data;  // This is empty if the server did not offer channel binding.
  bool isChosen = false;
};

// The server's side of one login. A malformed message throws a FatalError.
class ScramExchange {
 public:
  // The login succeeds if any of the verifiers matches. They must have the same salt.
  ScramExchange(std::vector<Verifier> verifiers, std::string_view clientFirst,
                const ChannelBinding& binding);

  [[nodiscard]] const std::string& challenge() const { return challenge_; }
  // Returns the server's final message, or nullopt if the password is wrong.
  [[nodiscard]] std::optional<std::string> finish(std::string_view clientFinal) const;

 private:
  std::vector<Verifier> verifiers_;
  std::string boundData_;
  std::string clientFirstBare_;
  std::string nonce_;
  std::string challenge_;
};

}  // namespace bennu::server
