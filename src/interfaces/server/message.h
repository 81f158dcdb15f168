// The framing and the fields of messages. Numbers are big-endian.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "interfaces/server/errors.h"

namespace bennu::server {

using Oid = std::uint32_t;

template <std::integral T>
void appendNumber(std::string& out, T value) {
  for (int shift = 8 * (sizeof value - 1); shift >= 0; shift -= 8)
    out += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
}

// Fills in a length that was left open at `offset`.
void setLength(std::string& out, std::size_t offset, std::size_t length);

// Takes fields from the front of some bytes. Running past their end is a FatalError.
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
  // Up to a zero byte.
  std::string_view text();
  // A length and that many bytes, or -1 for none.
  std::optional<std::string_view> value();

  [[nodiscard]] std::string_view rest() const { return rest_; }
  void requireEnd() const;

 private:
  std::string_view rest_;
};

// Appends one message, whose length is filled in when this goes. If an exception ends it, it leaves
// nothing.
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
  // With a zero byte after it, and none in it.
  MessageWriter& text(std::string_view text);

 private:
  std::string& out_;
  std::size_t start_;
  int exceptions_;
};

// `severity` is ERROR or FATAL, or WARNING for a notice.
void writeError(std::string& out, std::string_view severity, const ClientError& error);

// A client's message. It borrows its body, as do the decoded forms below.
struct Message {
  char type = 0;
  std::string_view body;
};

// The size of the body that a message's type and length announce. A FatalError if there is no such
// type, or the size is past its limit. A startup message has type zero.
[[nodiscard]] std::size_t bodySizeOf(char type, std::uint32_t length, bool isLoggedIn);

struct Parse {
  explicit Parse(std::string_view body);

  std::string_view name;
  std::string_view sql;
  std::vector<Oid> types;
};

// For each of some values, whether it is binary.
class Formats {
 public:
  Formats() = default;
  explicit Formats(FieldReader& fields);

  [[nodiscard]] bool isBinary(std::size_t index) const {
    return !codes_.empty() && codes_[codes_.size() == 1 ? 0 : index] == 1;
  }
  [[nodiscard]] bool isForEach() const { return codes_.size() > 1; }
  void requireCount(std::size_t count) const;

 private:
  std::vector<std::uint16_t> codes_;
};

struct Bind {
  explicit Bind(std::string_view body);

  std::string_view portal;
  std::string_view statement;
  Formats valueFormats;
  std::vector<std::optional<std::string_view>> values;
  Formats resultFormats;
};

// What a Describe or a Close is of.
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
