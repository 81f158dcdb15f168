#include "interfaces/server/copy_streams.h"

#include <bennu/protocol.h>

namespace bennu::server {

CopyStreams::CopyStreams(Channel& channel, PreparedStatement& statement) : channel_(channel) {
  protocol::setCopyStart(statement, [this](bool isLoad, bool isBinary, std::size_t columns) {
    start(isLoad, isBinary, columns);
  });
  statement.setCopyInput([this](std::span<char> buffer) { return read(buffer); });
  statement.setCopyOutput([this](std::string_view bytes) {
    MessageWriter(channel_.out(), 'd').bytes(bytes);
    channel_.flushIfFull();
  });
}

void CopyStreams::start(bool isLoad, bool isBinary, std::size_t columns) {
  isExporting_ = !isLoad;
  MessageWriter message(channel_.out(), isLoad ? 'G' : 'H');
  message.number(static_cast<std::int8_t>(isBinary)).number(static_cast<std::uint16_t>(columns));
  for (std::size_t i = 0; i < columns; ++i) message.number(static_cast<std::int16_t>(isBinary));
}

void CopyStreams::takeMessage() {
  const Message message = channel_.take();
  switch (message.type) {
    case 'd': unread_ = message.body; return;
    case 'c': hasEnded_ = true; return;
    case 'f': refuse("57014", "The client gave up the COPY.");
    case 'H':
    case 'S': return;
    default: failProtocol("it left a COPY unfinished");
  }
}

std::size_t CopyStreams::read(std::span<char> buffer) try {
  while (unread_.empty() && !hasEnded_) takeMessage();
  const std::size_t count = unread_.copy(buffer.data(), buffer.size());
  unread_.remove_prefix(count);
  return count;
} catch (...) {
  failure_ = std::current_exception();
  throw;
}

void CopyStreams::rethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void CopyStreams::finish() {
  if (isExporting_) MessageWriter(channel_.out(), 'c');  // NOLINT(bugprone-unused-raii)
}

}  // namespace bennu::server
