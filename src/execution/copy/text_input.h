#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "execution/copy/copy_options.h"

namespace bennu {

// Presents one file of a load, or its input stream, as UTF-8 text with no byte-order mark. Only one
// thread at a time may use it.
class TextInput {
 public:
  static constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  // A run of whole rows. The last row ends with a line break, unless a quote is left open.
  struct Piece {
    std::string text;
    std::int64_t firstLine = 1;
  };

  using Read = std::function<std::size_t(std::span<char>)>;

  // Returns a function that reads the file at `path`. Throws Io if the file cannot be opened.
  [[nodiscard]] static Read readerOf(const std::string& path);

  // The bytes that `read` returns are reported as progress. The reference arguments must outlive
  // this object.
  TextInput(std::string name, Read read, const CopyOptions& options,
            const Cancellation& cancellation);

  [[nodiscard]] const std::string& name() const { return name_; }
  // Returns the byte that is counted as the end of a line.
  [[nodiscard]] char lineEnd() const { return lineEnd_; }

  // Returns enough of the upcoming text to detect its layout, without consuming it.
  [[nodiscard]] std::string_view sample();

  // Drops bytes from the start of the sample, as it is after removePadding().
  void dropRows(std::size_t bytes, const files::CsvDialect& dialect);
  // Returns the next bytes, which need not be whole rows. They are empty at the end of the input.
  [[nodiscard]] std::string takeBytes();

  // Cuts off the next piece. Returns false at the end of the input.
  bool next(const files::CsvDialect& dialect, Piece& piece);

 private:
  void start();
  void drop(std::size_t bytes);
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
  std::int64_t line_ = 1;  // The line number at the start of text_.
};

// Tells the progress meter how much a load of these files will read.
void expectBytesOf(std::span<const std::string> paths, const Cancellation& cancellation);

}  // namespace bennu
