// The copy-in and copy-out sub-protocols.
#pragma once

#include <bennu/statement.h>
#include <exception>

#include "interfaces/server/channel.h"

namespace bennu::server {

// Connects one execution of a statement to the client, in case it is a COPY of STDIN or STDOUT.
class CopyStreams {
 public:
  // The statement must not be executed again once this object is gone, unless another takes its
  // place.
  CopyStreams(Channel& channel, PreparedStatement& statement);
  CopyStreams(const CopyStreams&) = delete;
  CopyStreams& operator=(const CopyStreams&) = delete;
  ~CopyStreams() = default;

  // Rethrows what went wrong in reading from the client, if anything did, because the engine
  // replaces that error with its own.
  void rethrowFailure() const;
  void finish();

 private:
  void start(bool isLoad, bool isBinary, std::size_t columns);
  std::size_t read(std::span<char> buffer);
  void takeMessage();

  Channel& channel_;
  bool isExporting_ = false;
  bool hasEnded_ = false;
  std::string_view unread_;
  std::exception_ptr failure_;
};

}  // namespace bennu::server
