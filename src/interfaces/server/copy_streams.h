// The two sub-protocols of COPY. Each announces itself only when the engine first calls on it, so
// that an error in the statement comes before that.
#pragma once

#include <exception>

#include "interfaces/server/channel.h"
#include "interfaces/server/copy_command.h"

namespace bennu::server {

class CopyIn {
 public:
  explicit CopyIn(Channel& channel) : channel_(channel) {}

  // As for Statement::setCopyInput.
  std::size_t read(std::span<char> buffer);
  // Throws again what ended read(), which the engine has made an error of its own.
  void rethrowFailure() const;

 private:
  void takeMessage();

  Channel& channel_;
  bool hasStarted_ = false;
  bool hasEnded_ = false;
  std::string_view unread_;
  std::exception_ptr failure_;
};

// Sends each row as a message of its own, as clients expect.
class CopyOut {
 public:
  CopyOut(Channel& channel, const CopyCommand& command) : channel_(channel), command_(command) {}

  void write(std::string_view bytes);
  void finish();

 private:
  void start();

  Channel& channel_;
  const CopyCommand& command_;
  bool hasStarted_ = false;
  bool isInQuotes_ = false;
  std::uint16_t delimiters_ = 0;
  std::string row_;
};

}  // namespace bennu::server
