#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/expr/evaluator.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"

namespace bennu {

// A stored key and value. An empty value stands for no row.
struct RowImage {
  std::string_view key;
  std::string_view value;
};

// Derives an index's entries from its table's rows. Commits, builds, checks and readers of pending
// rows all use this, so they cannot disagree.
class IndexEntryMaker {
 public:
  // Both must outlive the maker.
  IndexEntryMaker(const Table& table, const Index& index);

  // One entry for each of up to a batch of rows: an empty one where there is no row, or the index
  // leaves it out. They last until the next call. Throws what an expression of the index does.
  std::span<const RowImage> make(std::span<const RowImage> rows);

 private:
  // A part of the key is a decoded column, or is computed from them.
  struct Source {
    std::size_t position = 0;
    std::unique_ptr<Evaluator> storedExpression;
    std::vector<RowIndex> indexes;
  };

  IndexEntryMaker(const Table& table, const Index& index, const std::vector<ColumnId>& columns);

  const Index& index_;
  RowDecoder decoder_;
  std::unique_ptr<Evaluator> condition_;
  std::vector<Source> sources_;

  Batch decoded_;
  std::vector<RowIndex> positions_;  // Of each decoded row, among those given.
  std::vector<Vector> keyColumns_;
  RowKeyBuilder key_;
  std::string value_;
  Arena bytes_;
  std::vector<RowImage> entries_;
};

// The stored key of the row that an entry stands for.
[[nodiscard]] std::string rowKeyOf(const Table& table, const Index& index,
                                   std::string_view entryKey);

// The beginning of an entry's key that a unique index lets no other entry share: up to the end of
// its indexed columns. Empty if one of them is NULL, as that clashes with nothing.
[[nodiscard]] std::string_view uniquePartOf(const Index& index, std::string_view entryKey);

// "(A, B) = (1, 'x')": an entry's indexed columns, for a message.
[[nodiscard]] std::string describeEntry(const Table& table, const Index& index,
                                        std::string_view entryKey);

}  // namespace bennu
