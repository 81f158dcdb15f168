#include "interfaces/server/scram.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <utf8proc.h>

#include <memory>
#include <vector>

#include "interfaces/server/errors.h"

namespace bennu::server {
namespace {

constexpr std::size_t keyBytes = SHA256_DIGEST_LENGTH;
constexpr std::size_t saltBytes = 16;
constexpr std::size_t nonceBytes = 18;

const unsigned char* bytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}
unsigned char* roomIn(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

void require(bool hasSucceeded) {
  if (!hasSucceeded) throw FatalError("XX000", "OpenSSL failed.");
}

std::string hmac(std::string_view key, std::string_view text) {
  std::string digest(keyBytes, '\0');
  require(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytesOf(text), text.size(),
               roomIn(digest), nullptr) != nullptr);
  return digest;
}

std::string sha256(std::string_view text) {
  std::string digest(keyBytes, '\0');
  require(SHA256(bytesOf(text), text.size(), roomIn(digest)) != nullptr);
  return digest;
}

// Applies SASLprep's mapping. A password that is not UTF-8 is left unchanged, as clients leave it.
std::string normalized(std::string_view password) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                      UTF8PROC_COMPAT | UTF8PROC_IGNORE);
  const utf8proc_ssize_t size =
      utf8proc_map(bytesOf(password), std::ssize(password), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return size < 0 ? std::string(password) : std::string(mapped, mapped + size);
}

Verifier verifierOf(std::string_view password, const std::string& salt) {
  std::string salted(keyBytes, '\0');
  require(PKCS5_PBKDF2_HMAC(password.data(), static_cast<int>(password.size()), bytesOf(salt),
                            saltBytes, Verifier::defaultIterations, EVP_sha256(), keyBytes,
                            roomIn(salted)) == 1);
  return {.salt = salt,
          .storedKey = sha256(hmac(salted, "Client Key")),
          .serverKey = hmac(salted, "Server Key")};
}

}  // namespace

std::string randomBytes(std::size_t count) {
  std::string bytes(count, '\0');
  require(RAND_bytes(roomIn(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

std::vector<Verifier> Verifier::ofPassword(std::string_view password) {
  const std::string salt = randomBytes(saltBytes);
  std::vector<Verifier> verifiers{verifierOf(normalized(password), salt)};
  if (normalized(password) != password) verifiers.push_back(verifierOf(password, salt));
  return verifiers;
}

Verifier Verifier::ofUnknownUser(std::string_view secret, std::string_view name) {
  return {.salt = hmac(secret, name).substr(0, saltBytes),
          .storedKey = randomBytes(keyBytes),
          .serverKey = randomBytes(keyBytes)};
}

std::optional<Verifier> Verifier::parse(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, absl::ByAnyChar("$:"));
  Verifier verifier;
  const bool isSound = parts.size() == 5 && parts[0] == "SCRAM-SHA-256" &&
                       absl::SimpleAtoi(parts[1], &verifier.iterations) &&
                       absl::Base64Unescape(parts[2], &verifier.salt) &&
                       absl::Base64Unescape(parts[3], &verifier.storedKey) &&
                       absl::Base64Unescape(parts[4], &verifier.serverKey) &&
                       verifier.storedKey.size() == keyBytes;
  return isSound ? std::optional(verifier) : std::nullopt;
}

std::string Verifier::toString() const {
  return fmt::format("SCRAM-SHA-256${}:{}${}:{}", iterations, absl::Base64Escape(salt),
                     absl::Base64Escape(storedKey), absl::Base64Escape(serverKey));
}

ScramExchange::ScramExchange(std::vector<Verifier> verifiers, std::string_view clientFirst,
                             const ChannelBinding& binding)
    : verifiers_(std::move(verifiers)) {
  // The user name in this message is ignored, because the startup message has already supplied one.
  const std::vector<std::string_view> parts = absl::StrSplit(clientFirst, ',');
  if (parts.size() < 4 || !parts[1].empty() || !parts[2].starts_with("n=") ||
      !parts[3].starts_with("r="))
    failProtocol("its first SCRAM message is malformed");
  // With "y", the client believes that no binding was offered. If one was, the offer was tampered
  // with.
  const bool agrees = binding.isChosen
                          ? parts[0] == "p=tls-server-end-point"
                          : parts[0] == "n" || (parts[0] == "y" && binding.data.empty());
  if (!agrees) failProtocol("its channel binding does not agree with the server's");
  const std::string_view header = clientFirst.substr(0, parts[0].size() + 2);
  boundData_ = std::string(header) + (binding.isChosen ? binding.data : "");
  clientFirstBare_ = clientFirst.substr(header.size());
  nonce_ = std::string(parts[3]) + absl::Base64Escape(randomBytes(nonceBytes));
  challenge_ = fmt::format("{},s={},i={}", nonce_, absl::Base64Escape(verifiers_.front().salt),
                           verifiers_.front().iterations);
}

std::optional<std::string> ScramExchange::finish(std::string_view clientFinal) const {
  const std::size_t proofAt = clientFinal.rfind(",p=");
  std::string key;
  if (!clientFinal.starts_with(fmt::format("c={},{},", absl::Base64Escape(boundData_), nonce_)) ||
      proofAt == std::string_view::npos ||
      !absl::Base64Unescape(clientFinal.substr(proofAt + 3), &key) || key.size() != keyBytes)
    failProtocol("its last SCRAM message is malformed");

  const std::string transcript =
      fmt::format("{},{},{}", clientFirstBare_, challenge_, clientFinal.substr(0, proofAt));
  for (const Verifier& verifier : verifiers_) {
    std::string clientKey = hmac(verifier.storedKey, transcript);
    for (std::size_t i = 0; i < keyBytes; ++i)
      clientKey[i] = static_cast<char>(clientKey[i] ^ key[i]);
    if (CRYPTO_memcmp(sha256(clientKey).data(), verifier.storedKey.data(), keyBytes) == 0)
      return "v=" + absl::Base64Escape(hmac(verifier.serverKey, transcript));
  }
  return std::nullopt;
}

}  // namespace bennu::server
