#include "execution/copy/csv_padding.h"

#include <algorithm>
#include <string_view>

namespace bennu {
namespace {

class FieldScanner {
 public:
  FieldScanner(std::string_view text, const files::CsvDialect& dialect)
      : text_(text),
        dialect_(dialect),
        escapes_(dialect.escape && dialect.escape != dialect.quote) {}

  // Each of these returns an offset, which is at least the size of the text if it is not found.
  [[nodiscard]] std::size_t afterSpaces(std::size_t at) const {
    while (at < text_.size() && text_[at] == ' ') ++at;
    return at;
  }

  [[nodiscard]] std::size_t afterClosingQuote(std::size_t opening) const {
    std::size_t at = opening + 1;
    while (at < text_.size()) {
      if (isQuote(at) && !isQuote(at + 1)) return at + 1;
      at += isQuote(at) || isEscape(at) ? 2 : 1;
    }
    return at;
  }

  [[nodiscard]] std::size_t endOfField(std::size_t at) const {
    while (at < text_.size() && !endsField(at)) at += isEscape(at) ? 2 : 1;
    return at;
  }

  [[nodiscard]] bool isQuote(std::size_t at) const {
    return at < text_.size() && text_[at] == dialect_.quote;
  }

  [[nodiscard]] bool endsField(std::size_t at) const {
    return at < text_.size() &&
           (text_[at] == dialect_.delimiter || text_[at] == '\n' || text_[at] == '\r');
  }

 private:
  [[nodiscard]] bool isEscape(std::size_t at) const {
    return escapes_ && text_[at] == dialect_.escape;
  }

  std::string_view text_;
  const files::CsvDialect& dialect_;
  bool escapes_;
};

bool hasSpaceBesideQuote(std::string_view text, char quote) {
  for (std::size_t at = text.find(quote); at != std::string_view::npos;
       at = text.find(quote, at + 1)) {
    if ((at > 0 && text[at - 1] == ' ') || (at + 1 < text.size() && text[at + 1] == ' '))
      return true;
  }
  return false;
}

}  // namespace

std::size_t removePadding(std::string& text, const files::CsvDialect& dialect) {
  // In PostgreSQL's formats, which keep empty lines, every space is data.
  if (!dialect.quote || dialect.keepsEmptyLines || dialect.delimiter == ' ' ||
      !hasSpaceBesideQuote(text, *dialect.quote))
    return text.size();
  const FieldScanner scanner(text, dialect);
  std::string result;
  result.reserve(text.size());
  std::size_t start = 0;
  while (start < text.size()) {
    const std::size_t opening = scanner.afterSpaces(start);
    const bool isQuoted = scanner.isQuote(opening);
    const std::size_t closed = isQuoted ? scanner.afterClosingQuote(opening) : start;
    std::size_t end = scanner.afterSpaces(closed);
    if (end >= text.size()) break;
    if (isQuoted && scanner.endsField(end)) {
      result.append(text, opening, closed - opening) += text[end];
    } else {
      end = scanner.endOfField(opening == start ? closed : start);
      result.append(text, start, end + 1 - start);
    }
    start = end + 1;
  }
  const std::size_t finalSize = result.size();
  if (start < text.size()) result.append(text, start);
  text = std::move(result);
  return finalSize;
}

}  // namespace bennu
