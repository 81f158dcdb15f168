// The framing and the fields of the messages of PostgreSQL's protocol. Numbers are big-endian.
#pragma once

#include <bennu/protocol.h>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "interfaces/server/errors.h"

namespace bennu::server {

using protocol::Oid;

template <std::integral T>
void appendNumber(std::string& out, T value) {
  for (int shift = 8 * (sizeof value - 1); shift >= 0; shift -= 8)
    out += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
}

// Writes `length` into the four bytes that were reserved at `offset`.
void setLength(std::string& out, std::size_t offset, std::size_t length);

// Reads the fields of a message in order. Reading past the end throws a FatalError.
class FieldReader {
 public:
  explicit FieldReader(std::string_view bytes) : rest_(bytes) {}

  template <std::integral T>
  T number() {
    std::uint64_t value = 0;
    for (const unsigned char byte : bytes(sizeof(T))) value = value << 8 | byte;
    return static_cast<T>(value);
  }
  std::string_view bytes(std::size_t count);
  // Reads a string that ends with a zero byte.
  std::string_view text();
  // Reads a length and then that many bytes. Returns nullopt for a length of -1, which means NULL.
  std::optional<std::string_view> value();

  [[nodiscard]] std::string_view rest() const { return rest_; }
  void requireEnd() const;

 private:
  std::string_view rest_;
};

// Appends one message to `out`. The destructor fills in the length, or removes the partial message
// if an exception is unwinding the stack.
class MessageWriter {
 public:
  MessageWriter(std::string& out, char type);
  MessageWriter(const MessageWriter&) = delete;
  MessageWriter& operator=(const MessageWriter&) = delete;
  ~MessageWriter();

  template <std::integral T>
  MessageWriter& number(T value) {
    appendNumber(out_, value);
    return *this;
  }
  MessageWriter& bytes(std::string_view bytes);
  // Appends `text` and a terminating zero byte. Any zero byte inside `text` becomes '?'.
  MessageWriter& text(std::string_view text);

 private:
  std::string& out_;
  std::size_t start_;
  int exceptions_;
};

// Appends an ErrorResponse if `severity` is ERROR or FATAL, or a NoticeResponse if it is WARNING.
void writeError(std::string& out, std::string_view severity, const ClientError& error);

// A message from a client. It does not own its body, and nor do the decoded messages below.
struct Message {
  char type = 0;
  std::string_view body;
};

// Validates a message's header, and returns the size of its body. Throws a FatalError if the type
// is not allowed at this stage, or the size exceeds that type's limit. A startup message has type
// zero.
[[nodiscard]] std::size_t bodySizeOf(char type, std::uint32_t length, bool isLoggedIn);

struct Parse {
  explicit Parse(std::string_view body);

  std::string_view name;
  std::string_view sql;
  std::vector<Oid> types;
};

// The format codes of a list of values, which say whether each value is text or binary. No codes
// means all text, and a single code applies to every value.
class Formats {
 public:
  Formats() = default;
  explicit Formats(FieldReader& fields);

  [[nodiscard]] bool isBinary(std::size_t index) const {
    return !codes_.empty() && codes_[codes_.size() == 1 ? 0 : index] == 1;
  }
  [[nodiscard]] std::span<const std::uint16_t> codes() const { return codes_; }
  void requireCount(std::size_t count) const;

 private:
  std::vector<std::uint16_t> codes_;
};

// Appends a RowDescription message.
void writeDescription(std::string& out, std::span<const protocol::Column> columns,
                      const Formats& formats);

struct Bind {
  explicit Bind(std::string_view body);

  std::string_view portal;
  std::string_view statement;
  Formats valueFormats;
  std::vector<std::optional<std::string_view>> values;
  Formats resultFormats;
};

// The prepared statement or portal that a Describe or Close message names.
struct Target {
  explicit Target(std::string_view body);

  bool isPortal = false;
  std::string_view name;
};

struct Execute {
  explicit Execute(std::string_view body);

  std::string_view portal;
  std::int64_t maxRows = 0;
};

}  // namespace bennu::server
