#pragma once

#include <span>

#include "interfaces/server/message.h"

namespace bennu::server {

// The client has gone, or the server has hung up on it.
struct Disconnected : std::runtime_error {
  Disconnected() : std::runtime_error("The connection has ended.") {}
};

class Socket {
 public:
  Socket() = default;
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  virtual ~Socket() = default;

  // These block, and throw Disconnected.
  virtual std::size_t readSome(std::span<char> buffer) = 0;
  virtual void write(std::string_view bytes) = 0;
  virtual void startTls() = 0;

  [[nodiscard]] virtual bool hasPeerGone() = 0;
};

// One client's messages, both ways. For one thread at a time.
class Channel {
 public:
  explicit Channel(Socket& socket) : socket_(socket) {}

  [[nodiscard]] Socket& socket() const { return socket_; }
  void markLoggedIn() { isLoggedIn_ = true; }

  // Each message lasts until the next of these calls. Before one waits, it sends what has been
  // written.
  Message takeStartup();
  Message take();
  [[nodiscard]] Message peek();
  [[nodiscard]] bool hasUnreadBytes() const { return start_ < end_; }

  [[nodiscard]] std::string& out() { return out_; }
  void flush();
  // A slow client blocks this, which is what keeps a long result from piling up.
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
