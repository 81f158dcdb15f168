#pragma once

#include <absl/functional/function_ref.h>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/expr/evaluator.h"
#include "storage/codec/row_decoder.h"
#include "storage/codec/row_key.h"
#include "storage/index/documents.h"

namespace bennu {

// A stored key and value. An empty value stands for no row.
struct RowImage {
  std::string_view key;
  std::string_view value;
};

// Derives an index's entries from its table's rows. Commits, builds, checks and readers of pending
// rows all use this class, so they cannot disagree.
//
// For an index that has postings, a row's entry is the row's own key with its document.
class IndexEntryMaker {
 public:
  // `table` and `index` must outlive the maker.
  IndexEntryMaker(const Table& table, const Index& index);

  // Returns one entry for each of `rows`, of which there may be at most a batch. An entry is empty
  // if there is no row, or if the index's condition excludes the row. The entries are valid until
  // the next call. Throws any error that an expression of the index throws.
  std::span<const RowImage> make(std::span<const RowImage> rows);
  // Works like make(), but a row on which an expression fails has no entry if `isReplaced` accepts
  // its position. A transaction can build an index after it has replaced such a row.
  std::span<const RowImage> make(std::span<const RowImage> rows,
                                 absl::FunctionRef<bool(std::size_t)> isReplaced);
  // Works like make(), for pairs of a row before a change and the row after it.
  std::span<const RowImage> makePairs(std::span<const RowImage> rows) {
    return make(rows, [](std::size_t position) { return position % 2 == 0; });
  }

 private:
  // The source of one part of the key: either a decoded column, or an expression over the decoded
  // columns.
  struct Source {
    std::size_t position = 0;
    std::unique_ptr<Evaluator> storedExpression;
    std::vector<RowIndex> indexes;
  };

  IndexEntryMaker(const Table& table, const Index& index, const std::vector<ColumnId>& columns);

  // Each of these makes the entry of `row`, which is at `position` in keyColumns_.
  [[nodiscard]] RowImage keyedEntryOf(const RowImage& row, std::size_t position);
  [[nodiscard]] RowImage documentOf(const RowImage& row, std::size_t position);

  const Index& index_;
  RowDecoder decoder_;
  std::unique_ptr<DocumentMaker> documents_;
  std::unique_ptr<Evaluator> condition_;
  std::vector<Source> sources_;

  Batch decoded_;
  std::vector<RowIndex> positions_;  // The position of each decoded row in the input of make().
  std::vector<Vector> keyColumns_;
  RowKeyBuilder key_;
  std::string value_;
  Arena bytes_;
  std::vector<RowImage> entries_;
};

// Receives a write to an index's store. An empty value deletes the key.
using EntryWriter = absl::FunctionRef<void(std::string_view key, std::string_view value)>;

// Together, these two make an index that has a row's entry `before` have `after` in its place. The
// first takes out what only `before` has, and the second puts in what differs. Either entry may be
// empty.
void removeEntry(const Index& index, const RowImage& before, const RowImage& after,
                 EntryWriter write);
void putEntry(const Index& index, const RowImage& before, const RowImage& after, EntryWriter write);

// Returns the stored key of the table row that an index entry points to.
[[nodiscard]] std::string rowKeyOf(const Table& table, const Index& index,
                                   std::string_view entryKey);

// Returns the prefix of an entry's key that must be unique in a unique index, which runs to the end
// of the indexed columns. The result is empty if one of those columns is NULL, because NULL
// conflicts with nothing.
[[nodiscard]] std::string_view uniquePartOf(const Index& index, std::string_view entryKey);

// Formats an entry's indexed columns for an error message, as in "(A, B) = (1, 'x')".
[[nodiscard]] std::string describeEntry(const Table& table, const Index& index,
                                        std::string_view entryKey);

}  // namespace bennu
