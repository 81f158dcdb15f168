#include "execution/copy/text_input.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "base/common/limits.h"
#include "execution/copy/csv_padding.h"
#include "storage/bucket/object_files.h"
#include "storage/bucket/paths.h"

namespace bennu {
namespace {

constexpr std::size_t readAtOnce = std::size_t{64} << 10;
constexpr std::size_t pieceBytes = std::size_t{512} << 10;

[[noreturn]] void failReading(const std::string& path) {
  fail(ErrorCode::Io, "Cannot read {}: {}.", path, std::generic_category().message(errno));
}

}  // namespace

TextInput::Read TextInput::readerOf(const std::string& path) {
  if (isObjectUrl(path))
    return [stream = std::make_shared<ObjectStream>(path)](std::span<char> buffer) {
      return stream->read(buffer);
    };
  std::FILE* opened = std::fopen(path.c_str(), "rbe");
  if (!opened) failReading(path);
  return [path, file = std::shared_ptr<std::FILE>(
                    opened, [](std::FILE* each) { std::fclose(each); })](std::span<char> buffer) {
    const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0) failReading(path);
    return size;
  };
}

TextInput::TextInput(std::string name, Read read, const CopyOptions& options,
                     const Cancellation& cancellation)
    : name_(std::move(name)),
      read_(std::move(read)),
      options_(options),
      cancellation_(cancellation) {
  start();
  skipLines(options.skippedLines);
}

// Sets up the filters that the first bytes call for. This involves no guessing: gzip has a
// signature, and a byte-order mark declares the encoding.
void TextInput::start() {
  constexpr std::size_t markBytes = 5;
  fillTo(markBytes);
  if (text_.starts_with("\x1F\x8B")) {
    filters_.push_back(files::library().gunzip());
    pass(std::exchange(text_, {}), 0);
    fillTo(markBytes);
  }
  // Parquet's first structure starts with a control character.
  if (text_.starts_with("PAR1\x15"))
    fail(ErrorCode::IllegalData, "{} is Parquet. Load it from a file, with FORMAT PARQUET.", name_);
  if (text_.starts_with(std::string_view("ARROW1\0\0", 8)))
    fail(ErrorCode::IllegalData, "{} is an Arrow file. Load it from a file, with FORMAT ARROW.",
         name_);
  if (text_.starts_with("PK\3\4"))
    fail(ErrorCode::IllegalData, "{} is a workbook or a zip archive. Save it as CSV first.", name_);

  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    addEncoding(options_.encoding.find("32") != std::string::npos ? options_.encoding : "UTF-16");
  } else if (!options_.encoding.empty() && !text_.starts_with(byteOrderMark)) {
    addEncoding(options_.encoding);
  }
  fillTo(pieceBytes);
  if (text_.starts_with(byteOrderMark)) text_.erase(0, byteOrderMark.size());
  if (text_.size() > 1 && (text_[0] == '\0') != (text_[1] == '\0') &&
      std::ranges::count(text_, '\0') > std::ssize(text_) / 3)
    fail(ErrorCode::IllegalData, "{} is not UTF-8. Name its encoding, as in ENCODING 'UTF-16LE'.",
         name_);
  if (text_.find('\r') < text_.size() && text_.find('\n') == std::string::npos) lineEnd_ = '\r';
}

void TextInput::addEncoding(const std::string& encoding) {
  filters_.push_back(files::library().transcode(encoding, "UTF-8"));
  pass(std::exchange(text_, {}), filters_.size() - 1);
}

std::string TextInput::readBytes() {
  cancellation_.check();
  std::string bytes(readAtOnce, '\0');
  bytes.resize(std::min(read_(bytes), bytes.size()));
  cancellation_.progress().advance(bytes.size());
  isAtEnd_ = bytes.empty();
  return bytes;
}

void TextInput::fillTo(std::size_t bytes) {
  while (!isAtEnd_ && text_.size() < bytes) pass(readBytes(), 0);
}

void TextInput::pass(std::string bytes, std::size_t firstFilter) {
  for (const auto& filter : std::span(filters_).subspan(firstFilter)) {
    std::string out;
    try {
      filter->add(bytes, out);
      if (isAtEnd_) filter->finish(out);
    } catch (const std::runtime_error& error) {
      const std::int64_t line =
          line_ + std::ranges::count(text_, lineEnd_) + std::ranges::count(out, lineEnd_);
      fail(ErrorCode::IllegalData, "{}, line {}: {}.", name_, line, error.what());
    }
    bytes = std::move(out);
  }
  text_ += bytes;
}

void TextInput::skipLines(std::size_t count) {
  while (count > 0 && !sample().empty()) {
    std::size_t end = 0;
    while (count > 0 && end < text_.size()) count -= text_[end++] == lineEnd_;
    drop(end);
  }
}

std::string_view TextInput::sample() {
  fillTo(pieceBytes);
  if (isAtEnd_ && !text_.empty() && !text_.ends_with('\n') && !text_.ends_with('\r'))
    text_ += lineEnd_;
  return text_;
}

std::string TextInput::takeBytes() {
  fillTo(1);
  return std::exchange(text_, {});
}

void TextInput::drop(std::size_t bytes) {
  line_ += std::ranges::count(std::string_view(text_).substr(0, bytes), lineEnd_);
  text_.erase(0, bytes);
}

void TextInput::dropRows(std::size_t bytes, const files::CsvDialect& dialect) {
  removePadding(text_, dialect);
  drop(bytes);
}

bool TextInput::next(const files::CsvDialect& dialect, Piece& piece) {
  std::size_t end = 0;
  while (end == 0 && !sample().empty()) {
    const std::size_t finalSize = removePadding(text_, dialect);
    // A CR at the very end may be the first half of a line break.
    const std::string_view rows = std::string_view(text_).substr(
        0, std::min(finalSize, text_.size() - text_.ends_with('\r')));
    end = isAtEnd_ ? text_.size() : files::library().endOfCsvRows(rows, dialect);
    if (end > 0) break;
    if (text_.size() > limits::rowBytes) {
      fail(ErrorCode::LimitExceeded,
           "{}, line {}: a row takes more than {} MB. A quote may be left open.", name_, line_,
           limits::rowBytes >> 20);
    }
    fillTo(std::min(2 * text_.size(), limits::rowBytes + 1));
  }
  piece.firstLine = line_;
  piece.text.assign(text_, 0, end);
  drop(end);
  return end > 0;
}

void expectBytesOf(std::span<const std::string> paths, const Cancellation& cancellation) {
  for (const std::string& path : paths)
    cancellation.progress().expect(ProgressMeter::Phase::Loading, inspectPath(path).size);
  cancellation.progress().expect(ProgressMeter::Phase::Loading, 0);
}

}  // namespace bennu
