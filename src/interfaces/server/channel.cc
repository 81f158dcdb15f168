#include "interfaces/server/channel.h"

#include <algorithm>
#include <utility>

namespace bennu::server {
namespace {

constexpr std::size_t leastBuffer = std::size_t{8} << 10;
constexpr std::size_t fullBuffer = std::size_t{64} << 10;
constexpr std::size_t lengthBytes = sizeof(std::uint32_t);

}  // namespace

// Reads until `count` unread bytes are buffered. The buffer grows only as bytes arrive, so a client
// cannot use up memory just by announcing a large length.
void Channel::fill(std::size_t count) {
  if (end_ - start_ >= count) return;
  in_.erase(0, start_);
  end_ -= std::exchange(start_, 0);
  if (end_ == 0 && in_.capacity() > 2 * fullBuffer) std::string().swap(in_);
  flush();
  while (end_ < count) {
    in_.resize(std::max({in_.size(), end_ + leastBuffer, std::min(2 * end_, count)}));
    end_ += socket_.readSome(std::span(in_).subspan(end_));
  }
}

Message Channel::peekAfter(std::size_t typeBytes) {
  const std::size_t headerBytes = typeBytes + lengthBytes;
  fill(headerBytes);
  FieldReader header(std::string_view(in_).substr(start_, headerBytes));
  const char type = typeBytes > 0 ? header.number<char>() : '\0';
  const std::size_t size = bodySizeOf(type, header.number<std::uint32_t>(), isLoggedIn_);
  fill(headerBytes + size);
  return {type, std::string_view(in_).substr(start_ + headerBytes, size)};
}

Message Channel::takeStartup() {
  const Message message = peekAfter(0);
  start_ += lengthBytes + message.body.size();
  return message;
}

Message Channel::peek() { return peekAfter(1); }

Message Channel::take() {
  const Message message = peek();
  start_ += 1 + lengthBytes + message.body.size();
  return message;
}

void Channel::flush() {
  if (out_.empty()) return;
  socket_.write(out_);
  out_.clear();
  if (out_.capacity() > 4 * fullBuffer) std::string().swap(out_);
}

void Channel::flushIfFull() {
  if (out_.size() >= fullBuffer) flush();
}

}  // namespace bennu::server
