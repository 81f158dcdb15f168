#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/postgres_text.h"

namespace bennu::postgres {
namespace {

std::string digestBy(const char* algorithm, Text bytes) {
  std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
  std::size_t size = 0;
  if (EVP_Q_digest(nullptr, algorithm, nullptr, bytes.data(), bytes.size(), digest.data(), &size) ==
      0)
    fail(ErrorCode::NotSupported, "This system's OpenSSL does not offer {}.", algorithm);
  return {reinterpret_cast<const char*>(digest.data()), size};
}

[[noreturn]] void failEncoding(Text name) {
  failArgument("'{}' is not an encoding: use hex, base64 or escape.", text::excerpt(name));
}

std::string encodedAs(Text bytes, Text encoding) {
  if (text::equalsIgnoringCase(encoding, "hex")) return text::toHex(bytes);
  std::string text;
  if (text::equalsIgnoringCase(encoding, "base64")) {
    constexpr std::size_t bytesPerLine = 57;
    for (std::size_t start = 0; start < bytes.size(); start += bytesPerLine)
      text += absl::Base64Escape(bytes.substr(start, bytesPerLine)) +
              (bytes.size() - start >= bytesPerLine ? "\n" : "");
    return text;
  }
  if (!text::equalsIgnoringCase(encoding, "escape")) failEncoding(encoding);
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    text += code == 0 || code >= 0x80 ? fmt::format("\\{:03o}", code)
                                      : std::string(byte == '\\' ? 2 : 1, byte);
  }
  return text;
}

Bytea decodedFrom(Text text, Text encoding) {
  if (text::equalsIgnoringCase(encoding, "escape"))
    return {std::string(parseText(text, TypeId::Varbinary, defaultStyle()).as<Text>())};
  const bool isHex = text::equalsIgnoringCase(encoding, "hex");
  if (!isHex && !text::equalsIgnoringCase(encoding, "base64")) failEncoding(encoding);
  std::string digits(text);
  std::erase_if(digits, absl::ascii_isspace);
  Bytea bytes;
  if (!(isHex ? absl::HexStringToBytes(digits, &bytes.value)
              : absl::Base64Unescape(digits, &bytes.value)))
    failArgument("'{}' is not {}.", text::excerpt(text), encoding);
  return bytes;
}

void requireUtf8Name(Text encoding) {
  if (!text::equalsIgnoringCase(encoding, "UTF8") && !text::equalsIgnoringCase(encoding, "UTF-8"))
    fail(ErrorCode::NotSupported, "Text converts only to and from UTF8, and not '{}'.",
         text::excerpt(encoding));
}

Bytea bytesBetween(Text bytes, int64_t start, int64_t count) {
  if (count < 0)
    failAs(states::substringError, {}, ErrorCode::ArgumentOutOfRange,
           "A substring cannot have {} bytes.", count);
  const auto offset = [&](Int128 position) {
    return static_cast<std::size_t>(std::clamp<Int128>(position - 1, 0, bytes.size()));
  };
  return {std::string(bytes.substr(offset(start), offset(Int128{start} + count) - offset(start)))};
}

Tagged<TypeId::Uuid, std::string> randomUuid() {
  std::array<unsigned char, 16> bytes{};
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    fail(ErrorCode::Io, "The system gives no random numbers.");
  // These bits say that the UUID is of version 4.
  bytes[6] = (bytes[6] & 0x0FU) | 0x40U;
  bytes[8] = (bytes[8] & 0x3FU) | 0x80U;
  return {{bytes.begin(), bytes.end()}};
}

}  // namespace

void addBinaryFunctions(FunctionRegistry& registry) {
  const auto sizeOfText = [](Text text) { return static_cast<int32_t>(text.size()); };
  const auto sizeOfBytes = [](Bytes of) { return static_cast<int32_t>(of.bytes.size()); };
  registry.share("LENGTH", {TypeId::Varchar});
  define(registry, {"LENGTH", "The number of bytes."}, sizeOfBytes);
  define(registry, {"OCTET_LENGTH", "The number of bytes."}, sizeOfText, sizeOfBytes);
  define(
      registry, {"BIT_LENGTH", "The number of bits."},
      [=](Text text) { return 8 * sizeOfText(text); },
      [=](Bytes of) { return 8 * sizeOfBytes(of); });
  define(registry, {std::string(operators::concatenate)}, [](Bytes left, Bytes right) {
    limits::requireValueSize(left.bytes.size() + right.bytes.size());
    return Bytea{std::string(left.bytes).append(right.bytes)};
  });
  for (const char* name : {"SUBSTR", "SUBSTRING"}) {
    define(
        registry, {name, "The bytes from a position, to the end or up to a count."},
        [](Bytes of, int64_t start) { return bytesBetween(of.bytes, start, INT64_MAX); },
        [](Bytes of, int64_t start, int64_t count) {
          return bytesBetween(of.bytes, start, count);
        });
  }
  define(registry, {"GET_BYTE", "The byte at an offset from 0, as a number from 0 to 255."},
         [](Bytes of, int64_t offset) {
           if (offset < 0 || offset >= std::ssize(of.bytes))
             failAs(states::arraySubscriptError, {}, ErrorCode::IllegalData,
                    "There is no byte at the offset {}.", offset);
           return int32_t{static_cast<unsigned char>(of.bytes[offset])};
         });
  define(
      registry, {"MD5", "The digest, in hexadecimal."},
      [](Text text) { return text::toHex(digestBy("MD5", text)); },
      [](Bytes of) { return text::toHex(digestBy("MD5", of.bytes)); });
  for (const char* name : {"SHA224", "SHA256", "SHA384", "SHA512"})
    define(registry, {name, "The digest."},
           [name](Bytes of) { return Bytea{digestBy(name, of.bytes)}; });
  define(registry, {"ENCODE", "The bytes in `'hex'`, `'base64'` or `'escape'`."},
         [](Bytes of, Text encoding) { return encodedAs(of.bytes, encoding); });
  define(registry, {"DECODE", "The reverse of ENCODE."},
         [](Text text, Text encoding) { return decodedFrom(text, encoding); });
  define(registry, {"CONVERT_TO", "The bytes of the text in `'UTF8'`."},
         [](Text text, Text encoding) {
           requireUtf8Name(encoding);
           return Bytea{std::string(text)};
         });
  define(registry, {"CONVERT_FROM", "The reverse of CONVERT_TO."}, [](Bytes of, Text encoding) {
    requireUtf8Name(encoding);
    if (!text::isValidUtf8(of.bytes) || of.bytes.find('\0') != Text::npos)
      failAs(states::characterNotInRepertoire, {}, ErrorCode::IllegalData,
             "The bytes are not UTF-8 text.");
    return of.bytes;
  });
  define(registry, {"GEN_RANDOM_UUID", "A new random UUID for each row.", Volatility::PerRow},
         [] { return randomUuid(); });
}

}  // namespace bennu::postgres
