// Text that has one JSON object on each line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/types/jsonb.h"
#include "execution/copy/bad_rows.h"
#include "execution/copy/text_input.h"

namespace bennu {

// Cuts files into pieces of whole lines. Only one thread at a time may use it.
class JsonInput {
 public:
  struct Piece {
    BadRows::File file;
    TextInput::Piece lines;
    char lineEnd = '\n';
  };

  // Reads `streams` if there are no paths. The reference arguments must outlive this object.
  JsonInput(std::vector<std::string> paths, const CopyStreams& streams, const CopyOptions& options,
            const Cancellation& cancellation);

  // Returns the piece that next() will return, which is empty at the end.
  [[nodiscard]] const Piece& peek();
  bool next(Piece& piece);

 private:
  std::vector<std::string> paths_;
  const CopyStreams& streams_;
  const CopyOptions& options_;
  const Cancellation& cancellation_;
  std::size_t opened_ = 0;
  std::optional<TextInput> input_;
  Piece next_;
};

// Walks the lines of a piece that are not blank. The piece must outlive it.
class JsonLines {
 public:
  JsonLines() = default;
  explicit JsonLines(const JsonInput::Piece& piece)
      : rest_(piece.lines.text), lineEnd_(piece.lineEnd), number_(piece.lines.firstLine - 1) {}

  // Returns the next line, or an empty view at the end.
  [[nodiscard]] std::string_view next();
  [[nodiscard]] std::int64_t number() const { return number_; }

 private:
  std::string_view rest_;
  char lineEnd_ = '\n';
  std::int64_t number_ = 0;
};

// Returns the members of the object on a line. Their values point into `compact`. Throws if the
// line holds anything else.
[[nodiscard]] json::Members membersOfLine(std::string_view line, std::string& compact);

}  // namespace bennu
