// The copy-in and copy-out sub-protocols. Each sends its opening message only when the engine first
// calls it, so that an error in the statement reaches the client before the copy starts.
#pragma once

#include <exception>

#include "interfaces/server/channel.h"
#include "interfaces/server/copy_command.h"

namespace bennu::server {

// Passes the data that a client sends for COPY FROM STDIN to the engine.
class CopyIn {
 public:
  explicit CopyIn(Channel& channel) : channel_(channel) {}

  // Implements the callback of Statement::setCopyInput.
  std::size_t read(std::span<char> buffer);
  // Rethrows the exception that read() threw, if any, because the engine replaces it with its own.
  void rethrowFailure() const;

 private:
  void takeMessage();

  Channel& channel_;
  bool hasStarted_ = false;
  bool hasEnded_ = false;
  std::string_view unread_;
  std::exception_ptr failure_;
};

// Sends the output of COPY TO STDOUT, with one message for each row as clients expect.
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
