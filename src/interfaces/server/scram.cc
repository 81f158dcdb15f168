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

}  // namespace

std::string randomBytes(std::size_t count) {
  std::string bytes(count, '\0');
  require(RAND_bytes(roomIn(bytes), static_cast<int>(count)) == 1);
  return bytes;
}

Verifier Verifier::ofPassword(std::string_view password) {
  const std::string salt = randomBytes(saltBytes);
  const std::string plain = normalized(password);
  std::string salted(keyBytes, '\0');
  require(PKCS5_PBKDF2_HMAC(plain.data(), static_cast<int>(plain.size()), bytesOf(salt), saltBytes,
                            defaultIterations, EVP_sha256(), keyBytes, roomIn(salted)) == 1);
  return {.salt = salt,
          .storedKey = sha256(hmac(salted, "Client Key")),
          .serverKey = hmac(salted, "Server Key")};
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

ScramExchange::ScramExchange(Verifier verifier, std::string_view clientFirst)
    : verifier_(std::move(verifier)) {
  // The user name in this message is ignored, because the startup message has already supplied one.
  const std::vector<std::string_view> parts = absl::StrSplit(clientFirst, ',');
  if (parts.size() < 4 || (parts[0] != "n" && parts[0] != "y") || !parts[1].empty() ||
      !parts[2].starts_with("n=") || !parts[3].starts_with("r="))
    failProtocol("its first SCRAM message is malformed");
  header_ = clientFirst.substr(0, 3);
  clientFirstBare_ = clientFirst.substr(3);
  nonce_ = std::string(parts[3]) + absl::Base64Escape(randomBytes(nonceBytes));
  challenge_ =
      fmt::format("{},s={},i={}", nonce_, absl::Base64Escape(verifier_.salt), verifier_.iterations);
}

std::optional<std::string> ScramExchange::finish(std::string_view clientFinal) const {
  const std::size_t proofAt = clientFinal.rfind(",p=");
  std::string key;
  if (!clientFinal.starts_with(fmt::format("c={},{},", absl::Base64Escape(header_), nonce_)) ||
      proofAt == std::string_view::npos ||
      !absl::Base64Unescape(clientFinal.substr(proofAt + 3), &key) || key.size() != keyBytes)
    failProtocol("its last SCRAM message is malformed");

  const std::string transcript =
      fmt::format("{},{},{}", clientFirstBare_, challenge_, clientFinal.substr(0, proofAt));
  const std::string signature = hmac(verifier_.storedKey, transcript);
  for (std::size_t i = 0; i < keyBytes; ++i) key[i] = static_cast<char>(key[i] ^ signature[i]);
  if (CRYPTO_memcmp(sha256(key).data(), verifier_.storedKey.data(), keyBytes) != 0)
    return std::nullopt;
  return "v=" + absl::Base64Escape(hmac(verifier_.serverKey, transcript));
}

}  // namespace bennu::server
