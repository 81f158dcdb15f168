// The stored form of a full-text or inverted index.
//
// Each term has a list of postings, one for each row that has the term, in the order of the rows'
// stored keys. A list is kept in blocks. A commit never changes a block: it writes a change for
// each posting, which overrides the block until the two are merged. The empty term lists every row
// whose value is not NULL.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/codec/row_key.h"

namespace bennu {

struct Posting {
  std::string_view rowKey;
  std::uint32_t length = 0;  // The number of words in the row.
  // The number of positions. It is zero in a change that removes the posting.
  std::uint32_t frequency = 0;
  std::string_view positions;  // Each is a varint, which is added to the position before it.

  bool operator==(const Posting&) const = default;
};

void decodePositions(std::string_view bytes, std::vector<std::uint32_t>& positions);

// The sum of the blocks of the empty term.
struct PostingTotals {
  std::uint64_t rows = 0;
  std::uint64_t words = 0;

  [[nodiscard]] std::string encode() const;
  // An empty value stands for zeros.
  [[nodiscard]] static PostingTotals decode(std::string_view value);
};

namespace postings {

// A key is [rowSpace][kind][term][0][row key]. For a block, that is the key of its last row.
enum class Kind : char { Block = 'b', Change = 'c' };

[[nodiscard]] inline std::string prefixOf(Kind kind) { return {rowSpace, static_cast<char>(kind)}; }
[[nodiscard]] inline std::string keyOf(Kind kind, std::string_view term,
                                       std::string_view rowKey = "") {
  return prefixOf(kind).append(term).append(1, '\0').append(rowKey);
}
[[nodiscard]] inline std::string keyOfTotals() { return {rowSpace, 't'}; }

struct Key {
  Kind kind;
  std::string_view term;
  std::string_view rowKey;
};
[[nodiscard]] Key parseKey(std::string_view key);

[[nodiscard]] std::string encodeChange(const Posting& posting);
[[nodiscard]] Posting decodeChange(std::string_view rowKey, std::string_view value);

}  // namespace postings

}  // namespace bennu
