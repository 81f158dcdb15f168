#pragma once

#include <span>

#include "interfaces/server/message.h"

namespace bennu::server {

// Thrown when the client has disconnected, or the server has closed its connection.
struct Disconnected : std::runtime_error {
  Disconnected() : std::runtime_error("The connection has ended.") {}
};

// The byte stream between the server and one client.
class Socket {
 public:
  Socket() = default;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  virtual ~Socket() = default;

  // These calls block, and throw Disconnected if the connection ends.
  virtual std::size_t readSome(std::span<char> buffer) = 0;
  virtual void write(std::string_view bytes) = 0;
  virtual void startTls() = 0;

  [[nodiscard]] virtual bool hasPeerGone() = 0;
  // Returns the data of the channel binding tls-server-end-point, or nothing if there is none.
  [[nodiscard]] virtual std::string channelBinding() = 0;
};

// Buffers the messages to and from one client. Only one thread at a time may use it.
class Channel {
 public:
  explicit Channel(Socket& socket) : socket_(socket) {}

  [[nodiscard]] Socket& socket() const { return socket_; }
  void markLoggedIn() { isLoggedIn_ = true; }

  // These return the next message, which stays valid until the next call to any of them. They flush
  // the output before they wait for input.
  Message takeStartup();
  Message take();
  [[nodiscard]] Message peek();
  [[nodiscard]] bool hasUnreadBytes() const { return start_ < end_; }

  [[nodiscard]] std::string& out() { return out_; }
  void flush();
  // Flushes if the output buffer is full. A slow client blocks this call, which stops a long result
  // from piling up in memory.
  void flushIfFull();

 private:
  Message peekAfter(std::size_t typeBytes);
  void fill(std::size_t count);

  Socket& socket_;
  bool isLoggedIn_ = false;
  std::string in_;
  std::size_t start_ = 0;
  std::size_t end_ = 0;
  std::string out_;
};

}  // namespace bennu::server
