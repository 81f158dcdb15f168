#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "execution/copy/copy_options.h"

namespace bennu {

// One file of a load, or its stream, as UTF-8 text with no byte-order mark. For one thread at a
// time.
class TextInput {
 public:
  static constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  // Some whole rows, the last of which ends with a line break unless a quote is left open.
  struct Piece {
    std::string text;
    std::int64_t firstLine = 1;
  };

  using Read = std::function<std::size_t(std::span<char>)>;

  // Throws 101 if it cannot be opened.
  [[nodiscard]] static Read readerOf(const std::string& path);

  // It counts the bytes that `read` gives as progress. The references must outlive it.
  TextInput(std::string name, Read read, const CopyOptions& options,
            const Cancellation& cancellation);

  [[nodiscard]] const std::string& name() const { return name_; }
  // The byte by which lines are counted.
  [[nodiscard]] char lineEnd() const { return lineEnd_; }

  // Enough of what comes next to tell how it is laid out.
  [[nodiscard]] std::string_view sample();
  void drop(std::size_t bytes);
  // False at the end.
  bool next(const files::CsvDialect& dialect, Piece& piece);

 private:
  void start();
  void addEncoding(const std::string& encoding);
  [[nodiscard]] std::string readBytes();
  void fillTo(std::size_t bytes);
  void pass(std::string bytes, std::size_t firstFilter);
  void skipLines(std::size_t count);

  std::string name_;
  Read read_;
  const CopyOptions& options_;
  const Cancellation& cancellation_;
  std::vector<std::unique_ptr<files::ByteFilter>> filters_;
  bool isAtEnd_ = false;
  char lineEnd_ = '\n';
  std::string text_;
  std::int64_t line_ = 1;  // Of the start of text_.
};

}  // namespace bennu
