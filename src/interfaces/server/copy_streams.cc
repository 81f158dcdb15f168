#include "interfaces/server/copy_streams.h"

#include <utility>

namespace bennu::server {
namespace {

constexpr std::int8_t textFormat = 0;

}  // namespace

void CopyIn::takeMessage() {
  const Message message = channel_.take();
  switch (message.type) {
    // psql also sends the end-of-data line, which is not a row.
    case 'd': unread_ = message.body == "\\.\n" ? "" : message.body; return;
    case 'c': hasEnded_ = true; return;
    case 'f': refuse("57014", "The client gave up the COPY.");
    case 'H':
    case 'S': return;
    default: failProtocol("it left a COPY unfinished");
  }
}

std::size_t CopyIn::read(std::span<char> buffer) try {
  if (!std::exchange(hasStarted_, true)) {
    MessageWriter(channel_.out(), 'G').number(textFormat).number(std::int16_t{0});
    channel_.flush();
  }
  while (unread_.empty() && !hasEnded_) takeMessage();
  const std::size_t count = unread_.copy(buffer.data(), buffer.size());
  unread_.remove_prefix(count);
  return count;
} catch (...) {
  failure_ = std::current_exception();
  throw;
}

void CopyIn::rethrowFailure() const {
  if (failure_) std::rethrow_exception(failure_);
}

void CopyOut::start() {
  if (std::exchange(hasStarted_, true)) return;
  const auto columns = static_cast<std::uint16_t>(row_.empty() ? 0 : delimiters_ + 1);
  MessageWriter(channel_.out(), 'H')
      .number(textFormat)
      .number(columns)
      .bytes(std::string(std::size_t{2} * columns, '\0'));
}

void CopyOut::write(std::string_view bytes) {
  for (const char byte : bytes) {
    row_ += byte;
    isInQuotes_ ^= command_.isCsv && byte == command_.quote;
    if (isInQuotes_) continue;
    if (!hasStarted_ && byte == command_.delimiter) ++delimiters_;
    if (byte != '\n') continue;
    start();
    MessageWriter(channel_.out(), 'd').bytes(row_);
    row_.clear();
    channel_.flushIfFull();
  }
}

void CopyOut::finish() {
  start();
  if (!row_.empty()) MessageWriter(channel_.out(), 'd').bytes(row_);
  MessageWriter(channel_.out(), 'c');  // NOLINT(bugprone-unused-raii)
}

}  // namespace bennu::server
