// SCRAM-SHA-256, as RFC 5802 and RFC 7677 have it, without channel binding.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bennu::server {

[[nodiscard]] std::string randomBytes(std::size_t count);

// What is stored in place of a password.
struct Verifier {
  static constexpr int usualIterations = 4096;

  [[nodiscard]] static Verifier ofPassword(std::string_view password);
  // One that no password fits, and that is the same each time for this name.
  [[nodiscard]] static Verifier ofUnknownUser(std::string_view secret, std::string_view name);
  // In PostgreSQL's form.
  [[nodiscard]] static std::optional<Verifier> parse(std::string_view text);
  [[nodiscard]] std::string toString() const;

  int iterations = usualIterations;
  std::string salt;
  std::string storedKey;
  std::string serverKey;
};

// The server's side of one login. A malformed message is a FatalError.
class ScramExchange {
 public:
  ScramExchange(Verifier verifier, std::string_view clientFirst);

  [[nodiscard]] const std::string& challenge() const { return challenge_; }
  // The server's last message, or nothing if the password is wrong.
  [[nodiscard]] std::optional<std::string> finish(std::string_view clientFinal) const;

 private:
  Verifier verifier_;
  std::string header_;
  std::string clientFirstBare_;
  std::string nonce_;
  std::string challenge_;
};

}  // namespace bennu::server
