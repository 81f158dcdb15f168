#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "codec/row_decoder.h"
#include "codec/row_key.h"
#include "common/arena.h"

namespace bennu {

// A stored key and value. An empty value stands for no row.
struct RowImage {
  std::string_view key;
  std::string_view value;
};

// Derives an index's entries from its table's rows. Commits, builds and readers of pending rows
// all use this, so they cannot disagree.
class IndexEntryMaker {
 public:
  // Both must outlive the maker.
  IndexEntryMaker(const Table& table, const Index& index);

  // One entry for each of up to a batch of rows: an empty one where there is no row. They last
  // until the next call.
  std::span<const RowImage> make(std::span<const RowImage> rows);

 private:
  const Index& index_;
  RowDecoder decoder_;
  Batch keyColumns_;
  RowKeyBuilder key_;
  std::string value_;
  Arena bytes_;
  std::vector<RowImage> entries_;
};

}  // namespace bennu
