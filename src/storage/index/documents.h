// A document is what one row gives to a full-text or inverted index: its terms in ascending order,
// each with its positions. It is never stored, and an empty one stands for no row.
#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "base/search/analyzer.h"
#include "storage/codec/postings.h"

namespace bennu {

// Returns whether an index of this kind, which has postings, can be on values of a type.
[[nodiscard]] inline bool canIndex(IndexKind kind, const DataType& type) {
  return kind == IndexKind::Fulltext ? type.isText() : type.isArray() || type.isJson();
}

class DocumentMaker {
 public:
  explicit DocumentMaker(const Index& index);

  // The result is valid until the next call.
  std::string_view make(std::string_view value);

 private:
  struct SortedToken {
    std::uint64_t head = 0;  // The first bytes of the term, which mostly decide the order.
    const Token* token = nullptr;
  };

  void addWords(std::span<const Token> tokens);
  void addTerm(std::string_view term, std::size_t frequency, std::string_view positions);

  DataType type_;
  std::optional<Analyzer> analyzer_;
  std::vector<SortedToken> sorted_;
  std::string positions_;
  std::string document_;
};

// Iterates over the postings of a document. The arguments must outlive it.
class DocumentReader {
 public:
  DocumentReader(std::string_view rowKey, std::string_view document);

  bool next();
  [[nodiscard]] std::string_view term() const { return term_; }
  [[nodiscard]] const Posting& posting() const { return posting_; }

 private:
  std::string_view rest_;
  std::string_view term_;
  Posting posting_;
};

// Calls `visit` for each term of `document`, with its postings there and in `other`. The second is
// null if `other` lacks the term.
void compareDocuments(
    std::string_view rowKey, std::string_view document, std::string_view other,
    absl::FunctionRef<void(std::string_view term, const Posting& own, const Posting* others)>
        visit);

}  // namespace bennu
