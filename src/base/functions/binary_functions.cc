#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <openssl/evp.h>

#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/functions/generic_function.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/key_codec.h"

namespace bennu {
namespace {

using std::int64_t;
using Text = std::string_view;

// A text encoding of bytes: HEX, BASE64 or HBASE.
class BinaryEncoding : public ParsedFromText {
 public:
  explicit BinaryEncoding(Text name) : name_(text::toUpperAscii(name)) {
    if (name_ == "HEX" || name_ == "BASE64" || name_ == "HBASE") return;
    fail(ErrorCode::IllegalData, "'{}' is not a format: use HEX, BASE64 or HBASE.",
         text::excerpt(name));
  }

  [[nodiscard]] std::string write(Text bytes) const {
    if (name_ == "HEX") return text::toHex(bytes);
    if (name_ == "BASE64") return absl::Base64Escape(bytes);
    std::string parameterText;
    for (const char byte : bytes) {
      const bool isPlain = absl::ascii_isprint(byte) && byte != '\\';
      parameterText += isPlain ? std::string(1, byte)
                               : fmt::format("\\x{:02X}", static_cast<unsigned char>(byte));
    }
    return parameterText;
  }

  [[nodiscard]] std::string read(Text text) const {
    std::string bytes;
    if (name_ == "HBASE") return readEscapes(text);
    if (name_ == "HEX" ? absl::HexStringToBytes(text, &bytes) : absl::Base64Unescape(text, &bytes))
      return bytes;
    fail(ErrorCode::IllegalData, "'{}' is not {}.", text::excerpt(text), name_);
  }

 private:
  static std::string readEscapes(Text text) {
    std::string bytes;
    while (!text.empty()) {
      std::string byte;
      const bool isEscape = text.starts_with("\\x") && text.size() >= 4 &&
                            absl::HexStringToBytes(text.substr(2, 2), &byte);
      bytes += isEscape ? byte.front() : text.front();
      text.remove_prefix(isEscape ? 4 : 1);
    }
    return bytes;
  }

  std::string name_;
};

std::string toBase62(int64_t value, Text format) {
  if (!text::equalsIgnoringCase(format, "BASE62")) {
    fail(ErrorCode::IllegalData, "ENCODE writes BASE62, not '{}'.", text::excerpt(format));
  }
  constexpr Text digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string parameterText;
  for (int64_t rest = value; rest != 0 || parameterText.empty(); rest /= 62)
    parameterText += digits[std::abs(rest % 62)];
  if (value < 0) parameterText += '-';
  return {parameterText.rbegin(), parameterText.rend()};
}

Value digestOf(std::span<const Value> arguments, TypeList types) {
  if (arguments[0].isNull()) return {};
  std::string bytes;
  if (types[0].physical() == Physical::Bytes) {
    bytes = arguments[0].as<Text>();
  } else {
    appendKeyPart(bytes, {.type = types[0]}, arguments[0]);
  }
  std::array<unsigned char, 16> digest{};
  if (EVP_Q_digest(nullptr, "MD5", nullptr, bytes.data(), bytes.size(), digest.data(), nullptr) ==
      0) {
    fail(ErrorCode::NotSupported, "This system's OpenSSL does not offer MD5.");
  }
  return Value(Text(reinterpret_cast<const char*>(digest.data()), digest.size()));
}

Text bytesFrom(Text bytes, int64_t start, int64_t count) {
  start = start < 0 ? start + std::ssize(bytes) : std::max<int64_t>(start, 1) - 1;
  return start < 0 || start >= std::ssize(bytes) ? ""
                                                 : bytes.substr(start, std::max<int64_t>(count, 0));
}

// Locates a byte or a bit in a byte string. The offset is taken modulo the length.
struct Field {
  Field(Text bytes, int64_t offset, int bits) {
    const int64_t count = std::ssize(bytes) * 8 / bits;
    const int64_t bit = (offset % count + count) % count * bits;
    byte = bit / 8;
    shift = static_cast<int>(bit % 8);
    mask = ((1 << bits) - 1) << shift;
  }

  std::size_t byte;
  int shift;
  int mask;
};

void addFieldAccess(FunctionRegistry& registry, const ScalarInfo& get, const ScalarInfo& set,
                    int bits) {
  registry.add(scalar(get, [bits](Bytes from, int64_t offset) -> std::optional<std::int32_t> {
    if (from.bytes.empty()) return std::nullopt;
    const Field field(from.bytes, offset, bits);
    return static_cast<std::int8_t>((from.bytes[field.byte] & field.mask) >> field.shift);
  }));
  registry.add(scalar(set, [bits](Bytes from, int64_t offset, int64_t value) {
    std::string bytes(from.bytes);
    if (bytes.empty()) return bytes;
    const Field field(bytes, offset, bits);
    char& byte = bytes[field.byte];
    byte = static_cast<char>((byte & ~field.mask) | ((value << field.shift) & field.mask));
    return bytes;
  }));
}

ScalarInfo givingBytes(const char* name, const char* summary) {
  return {name, summary, Volatility::Immutable,
          [](TypeList) { return DataType(TypeId::Varbinary); }};
}

}  // namespace

void addBinaryFunctions(FunctionRegistry& registry) {
  registry.add(scalar({"OCTET_LENGTH", "The number of bytes."},
                      [](Bytes of) { return static_cast<std::int32_t>(of.bytes.size()); }));
  const ScalarInfo part = givingBytes("SUBBINARY", "SUBSTR, on bytes.");
  registry.add(
      scalar(part, [](Bytes of, int64_t start) { return bytesFrom(of.bytes, start, INT64_MAX); }));
  registry.add(scalar(part, [](Bytes of, int64_t start, int64_t count) {
    return bytesFrom(of.bytes, start, count);
  }));

  addFieldAccess(registry, {"GET_BYTE", "The signed byte at an offset from 0, which wraps round."},
                 givingBytes("SET_BYTE", "The bytes, with the one at an offset changed."), 8);
  addFieldAccess(registry,
                 {"GET_BIT", "The bit at an offset. Bit 0 is the lowest of the first byte."},
                 givingBytes("SET_BIT", "The bytes, with the bit at an offset changed."), 1);

  registry.add(scalar({"ENCODE", "The number in `'BASE62'`."},
                      [](int64_t value, Text format) { return toBase62(value, format); }));
  registry.add(
      scalar({"ENCODE_BINARY", "The bytes in `'HEX'`, `'BASE64'` or `'HBASE'`."},
             [](Bytes of, const BinaryEncoding& spelling) { return spelling.write(of.bytes); }));
  const auto decode = [](Text text, const BinaryEncoding& spelling) { return spelling.read(text); };
  registry.add(scalar(givingBytes("DECODE_BINARY", "The reverse of ENCODE_BINARY."), decode));
  registry.add(scalar(givingBytes("DECODE", "The same as DECODE_BINARY."), decode));

  const auto digestType = [](TypeList) {
    DataType type(TypeId::Binary);
    type.length = 16;
    return type;
  };
  registry.add(rowByRow(
      {"MD5", "The digest of text, of bytes, or of another value as a key holds it.",
       Volatility::Immutable, digestType},
      "T",
      [](TypeList types) {
        return types.size() == 1 ? std::optional(std::vector{types[0]}) : std::nullopt;
      },
      digestOf));
}

}  // namespace bennu
