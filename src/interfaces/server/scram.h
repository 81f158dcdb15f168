// SCRAM-SHA-256, as specified by RFC 5802 and RFC 7677, without channel binding.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bennu::server {

[[nodiscard]] std::string randomBytes(std::size_t count);

// The salt and keys that are stored in place of a password.
struct Verifier {
  static constexpr int defaultIterations = 4096;

  [[nodiscard]] static Verifier ofPassword(std::string_view password);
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

// The server's side of one login. A malformed message throws a FatalError.
class ScramExchange {
 public:
  ScramExchange(Verifier verifier, std::string_view clientFirst);

  [[nodiscard]] const std::string& challenge() const { return challenge_; }
  // Returns the server's final message, or nullopt if the password is wrong.
  [[nodiscard]] std::optional<std::string> finish(std::string_view clientFinal) const;

 private:
  Verifier verifier_;
  std::string header_;
  std::string clientFirstBare_;
  std::string nonce_;
  std::string challenge_;
};

}  // namespace bennu::server
