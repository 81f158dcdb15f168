#include "execution/copy/json_lines.h"

#include <utility>

#include "base/common/text.h"
#include "base/types/json_text.h"

namespace bennu {

JsonInput::JsonInput(std::vector<std::string> paths, const CopyStreams& streams,
                     const CopyOptions& options, const Cancellation& cancellation)
    : paths_(std::move(paths)), streams_(streams), options_(options), cancellation_(cancellation) {
  expectBytesOf(paths_, cancellation);
}

const JsonInput::Piece& JsonInput::peek() {
  const files::CsvDialect wholeLines{.quote = std::nullopt};
  while (next_.lines.text.empty() && !(input_ && input_->next(wholeLines, next_.lines)) &&
         opened_ < std::max<std::size_t>(paths_.size(), 1)) {
    const std::string name = paths_.empty() ? "the input" : paths_[opened_];
    input_.emplace(name, paths_.empty() ? streams_.read : TextInput::readerOf(name), options_,
                   cancellation_);
    next_.file = {opened_++, name};
    next_.lineEnd = input_->lineEnd();
  }
  return next_;
}

bool JsonInput::next(Piece& piece) {
  if (peek().lines.text.empty()) return false;
  piece = {next_.file, std::exchange(next_.lines, {}), next_.lineEnd};
  return true;
}

std::string_view JsonLines::next() {
  std::string_view line;
  while (line.empty() && !rest_.empty()) {
    const std::size_t end = std::min(rest_.find(lineEnd_), rest_.size() - 1) + 1;
    line = text::trimWhitespace(rest_.substr(0, end));
    rest_.remove_prefix(end);
    ++number_;
  }
  return line;
}

json::Members membersOfLine(std::string_view line, std::string& compact) {
  if (!text::isValidUtf8(line))
    fail(ErrorCode::IllegalData,
         "It is not UTF-8. Name the file's encoding, as in ENCODING 'latin1'.");
  if (line.starts_with('[') || line == "{")
    fail(ErrorCode::IllegalData,
         "Each line must be one whole JSON object, with no list around them. `jq -c` writes that "
         "form.");
  compact = json::compact(line);
  if (!compact.starts_with('{'))
    fail(ErrorCode::IllegalData, "'{}' is not a JSON object.", text::excerpt(line));
  return json::membersOf(compact);
}

}  // namespace bennu
