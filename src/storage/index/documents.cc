#include "storage/index/documents.h"

#include <algorithm>

#include "base/common/bytes.h"
#include "base/search/value_terms.h"

namespace bennu {
namespace {

// A term that is not a word has the one position 0.
constexpr std::string_view onlyPosition("\0", 1);

}  // namespace

DocumentMaker::DocumentMaker(const Index& index) : type_(index.layout.key.front().type) {
  if (index.kind == IndexKind::Fulltext) analyzer_.emplace(index.analyzer);
}

std::string_view DocumentMaker::make(std::string_view value) {
  const std::span<const Token> tokens =
      analyzer_ ? analyzer_->analyze(value) : std::span<const Token>();
  document_.clear();
  appendVarint(document_, tokens.size());
  addTerm("", 1, onlyPosition);
  addWords(tokens);
  if (analyzer_) return document_;
  for (const std::string& term : termsOfValue(value, type_)) addTerm(term, 1, onlyPosition);
  return document_;
}

void DocumentMaker::addWords(std::span<const Token> tokens) {
  sorted_.clear();
  for (const Token& token : tokens) sorted_.push_back({headOf<std::uint64_t>(token.term), &token});
  std::ranges::sort(sorted_, [](const SortedToken& one, const SortedToken& other) {
    if (one.head != other.head) return one.head < other.head;
    return std::pair(one.token->term, one.token) < std::pair(other.token->term, other.token);
  });
  for (std::size_t first = 0, end = 0; first < sorted_.size(); first = end) {
    const std::string_view term = sorted_[first].token->term;
    positions_.clear();
    for (std::uint32_t last = 0; end < sorted_.size() && sorted_[end].head == sorted_[first].head &&
                                 sorted_[end].token->term == term;
         ++end) {
      appendVarint(positions_, sorted_[end].token->position - last);
      last = sorted_[end].token->position;
    }
    addTerm(term, end - first, positions_);
  }
}

void DocumentMaker::addTerm(std::string_view term, std::size_t frequency,
                            std::string_view positions) {
  appendSized(document_, term);
  appendVarint(document_, frequency);
  appendSized(document_, positions);
}

DocumentReader::DocumentReader(std::string_view rowKey, std::string_view document)
    : rest_(document), posting_{rowKey} {
  if (!rest_.empty()) posting_.length = takeVarint<std::uint32_t>(rest_);
}

bool DocumentReader::next() {
  if (rest_.empty()) return false;
  term_ = takeSized(rest_);
  posting_.frequency = takeVarint<std::uint32_t>(rest_);
  posting_.positions = takeSized(rest_);
  return true;
}

void compareDocuments(
    std::string_view rowKey, std::string_view document, std::string_view other,
    absl::FunctionRef<void(std::string_view, const Posting&, const Posting*)> visit) {
  DocumentReader others(rowKey, other);
  bool hasOther = others.next();
  for (DocumentReader own(rowKey, document); own.next();) {
    while (hasOther && others.term() < own.term()) hasOther = others.next();
    visit(own.term(), own.posting(),
          hasOther && others.term() == own.term() ? &others.posting() : nullptr);
  }
}

}  // namespace bennu
