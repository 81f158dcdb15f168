#include "execution/copy/postgres_rows.h"

#include <absl/strings/ascii.h>
#include <charconv>

#include "base/common/bytes.h"
#include "base/common/limits.h"
#include "base/common/postgres_states.h"

namespace bennu {

void unescapeFrom(std::string& text, std::size_t start) {
  constexpr std::string_view letters = "bfnrtv";
  constexpr std::string_view meanings = "\b\f\n\r\t\v";
  char* out = text.data() + start;
  const char* const end = text.data() + text.size();
  for (const char* in = out; in < end;) {
    if (*in != '\\') {
      *out++ = *in++;
      continue;
    }
    if (++in == end) break;
    const bool isHex = *in == 'x';
    unsigned code = 0;
    const auto [after, error] = std::from_chars(
        in + isHex, in + std::min<std::ptrdiff_t>(3, end - in), code, isHex ? 16 : 8);
    if (error == std::errc()) {
      *out++ = static_cast<char>(code);
      in = after;
    } else {
      const std::size_t letter = letters.find(*in);
      *out++ = letter == std::string_view::npos ? *in : meanings[letter];
      ++in;
    }
  }
  text.resize(out - text.data());
}

PostgresRowReader::PostgresRowReader(TextInput& input, const CopyOptions& options)
    : input_(input),
      options_(options),
      delimiter_(static_cast<unsigned char>(options.delimiter.value())) {
  if (options.format == CopyOptions::Format::PostgresBinary) readBinaryHeader();
}

void PostgresRowReader::refuse(std::string_view reason) const {
  failAs(states::badCopyFileFormat, {}, ErrorCode::IllegalData, "{}, line {}: {}.", input_.name(),
         rowLine_, reason);
}

void PostgresRowReader::requireRoom(std::size_t rowBytes) const {
  if (rowBytes > limits::rowBytes)
    fail(ErrorCode::LimitExceeded, "{}, line {}: a row takes more than {} MB.", input_.name(),
         rowLine_, limits::rowBytes >> 20);
}

std::string_view PostgresRowReader::peek(std::size_t count) {
  while (buffer_.size() - at_ < count) {
    requireRoom(consumed_ + at_ + count - rowStart_);
    const std::string more = input_.takeBytes();
    if (more.empty()) break;
    buffer_.erase(0, at_);
    consumed_ += std::exchange(at_, 0);
    buffer_ += more;
  }
  return std::string_view(buffer_).substr(at_, count);
}

bool PostgresRowReader::read(PostgresRows& rows) {
  if (hasEnded_) return false;
  rowLine_ = line_++;
  rowStart_ = consumed_ + at_;
  if (options_.format == CopyOptions::Format::PostgresBinary) {
    hasEnded_ = !readBinaryRow(rows);
  } else if (peek(1).empty() || isAtEndMarker()) {
    // Whatever follows the marker is ignored, but its sender must be able to finish.
    while (!input_.takeBytes().empty()) continue;
    hasEnded_ = true;
  } else {
    const bool isCsv = options_.format == CopyOptions::Format::Csv;
    while (isCsv ? readCsvField(rows) : readTextField(rows)) continue;
  }
  if (!hasEnded_) rows.lines.push_back(rowLine_);
  return !hasEnded_;
}

bool PostgresRowReader::isAtEndMarker() {
  const std::string_view next = peek(3);
  return next == "\\." || next == "\\.\n" || next == "\\.\r";
}

// Every row must end as the first one does, so that a stray line break in a field is noticed.
bool PostgresRowReader::endsRow(int byte) {
  if (byte != '\n' && byte != '\r') return byte == endOfInput;
  std::string_view found = byte == '\n' ? "\n" : "\r";
  if (byte == '\r' && lineEnd_ != "\r" && peek(1) == "\n") {
    found = "\r\n";
    ++at_;
  }
  if (lineEnd_.empty()) lineEnd_ = found;
  if (found != lineEnd_) refuse("a field has a line break that is neither escaped nor in quotes");
  return true;
}

void PostgresRowReader::addField(PostgresRows& rows, std::size_t start, bool isQuoted) const {
  const std::string_view text = std::string_view(rows.bytes).substr(start);
  rows.fields.push_back({start, text.size(), !isQuoted && text == options_.nullText, isQuoted});
}

bool PostgresRowReader::readTextField(PostgresRows& rows) {
  const std::size_t start = rows.bytes.size();
  bool hasEscape = false;
  int byte = take();
  for (; byte != delimiter_ && !endsRow(byte); byte = take()) {
    rows.bytes += static_cast<char>(byte);
    if (byte != '\\') continue;
    hasEscape = true;
    const int escaped = take();
    if (escaped == '.') refuse("the marker \\. of the end is not alone on its line");
    if (escaped != endOfInput) rows.bytes += static_cast<char>(escaped);
  }
  addField(rows, start, /*isQuoted=*/false);
  if (hasEscape) {
    unescapeFrom(rows.bytes, start);
    rows.fields.back().size = rows.bytes.size() - start;
  }
  return byte == delimiter_;
}

// A quoted part may begin anywhere in a field.
bool PostgresRowReader::readCsvField(PostgresRows& rows) {
  const std::size_t start = rows.bytes.size();
  bool isQuoted = false;
  int byte = take();
  for (; byte != delimiter_ && !endsRow(byte); byte = take()) {
    if (static_cast<char>(byte) == options_.quote) {
      isQuoted = true;
      readQuoted(rows.bytes);
    } else {
      rows.bytes += static_cast<char>(byte);
    }
  }
  addField(rows, start, isQuoted);
  return byte == delimiter_;
}

void PostgresRowReader::readQuoted(std::string& out) {
  const char escape = options_.escape.value_or(options_.quote);
  for (int next = take(); next != endOfInput; next = take()) {
    const auto byte = static_cast<char>(next);
    if (byte == escape && (peek(1).starts_with(escape) || peek(1).starts_with(options_.quote))) {
      out += static_cast<char>(take());
    } else if (byte == options_.quote) {
      return;
    } else {
      out += byte;
      line_ += byte == '\n' ? 1 : 0;
    }
  }
  refuse("a quote is opened and never closed");
}

std::string_view PostgresRowReader::takeExactly(std::size_t count) {
  const std::string_view bytes = peek(count);
  if (bytes.size() < count) refuse("the data ends too soon");
  at_ += count;
  return bytes;
}

std::int32_t PostgresRowReader::takeNumber(std::size_t size) {
  const std::uint64_t bits = loadBigEndian(takeExactly(size).data(), size);
  return size == sizeof(std::int16_t) ? static_cast<std::int16_t>(bits)
                                      : static_cast<std::int32_t>(bits);
}

void PostgresRowReader::readBinaryHeader() {
  if (peek(binaryCopySignature.size()) != binaryCopySignature)
    refuse("the data lacks the signature of the binary format");
  at_ += binaryCopySignature.size();
  // A reader must know each of the upper flags, and may ignore the lower ones and the extension.
  if (takeNumber(4) >> 16 != 0) refuse("the header has a flag that is not known");
  takeExactly(static_cast<std::uint32_t>(takeNumber(4)));
}

bool PostgresRowReader::readBinaryRow(PostgresRows& rows) {
  if (peek(1).empty()) return false;
  const std::int32_t count = takeNumber(2);
  if (count == -1) {
    if (!peek(1).empty()) refuse("there is data after the end");
    return false;
  }
  for (std::int32_t i = 0; i < count; ++i) {
    const std::int32_t size = takeNumber(4);
    if (size < -1) refuse("a field has a negative length");
    const std::string_view bytes = takeExactly(std::max(size, 0));
    rows.fields.push_back({rows.bytes.size(), bytes.size(), size == -1});
    rows.bytes += bytes;
  }
  return true;
}

}  // namespace bennu
