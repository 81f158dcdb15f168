#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/schema/table.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// Collects stored rows, and decodes them into vectors one column at a time.
class RowDecoder {
 public:
  // `columns` must be distinct, and `layout` must hold each of them. `table` and `layout` must
  // outlive the decoder.
  RowDecoder(const Table& table, const RowLayout& layout, std::span<const ColumnId> columns);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool needsValues() const { return !valueColumns_.empty(); }
  // Returns whether the decoder holds enough rows, or enough bytes, to make a batch.
  [[nodiscard]] bool isFull() const { return size_ == batchRows || copiedBytes_ > maxBytes; }

  // Discards the rows, and invalidates the batch that decode() filled.
  void clear();
  // Adds a row, copying its key and its value only if the requested columns need them.
  void add(std::string_view storedKey, std::string_view value) {
    ++size_;
    if (!keyColumns_.empty()) keys_.push_back(copy(storedKey.substr(prefixSize_)));
    if (!valueColumns_.empty()) values_.push_back(copy(value));
  }
  // Decodes the rows that were added since clear(). It may be called only once for those rows.
  void decode(Batch& batch);

 private:
  static constexpr std::size_t maxBytes = std::size_t{1} << 20;
  static constexpr std::size_t skipped = ~std::size_t{0};

  struct ValueColumn {
    const Column* column;
    std::size_t output;
  };

  std::string_view copy(std::string_view bytes) {
    copiedBytes_ += bytes.size();
    return bytes_.copy(bytes);
  }

  const RowLayout& layout_;
  std::size_t prefixSize_;
  // For each key part up to the last one that is needed, its index in outputs_, or `skipped`.
  std::vector<std::size_t> keyColumns_;
  std::vector<ValueColumn> valueColumns_;
  std::vector<VectorBuffer> outputs_;

  Arena bytes_;
  std::size_t copiedBytes_ = 0;
  std::size_t size_ = 0;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
};

}  // namespace bennu
