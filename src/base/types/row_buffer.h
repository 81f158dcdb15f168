#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "base/types/vector_buffer.h"

namespace bennu {

// Owns any number of rows, stored as one VectorBuffer per column.
class RowBuffer {
 public:
  RowBuffer() = default;
  explicit RowBuffer(std::span<const DataType> types);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t columnCount() const { return columns_.size(); }
  [[nodiscard]] VectorBuffer& column(std::size_t index) { return columns_[index]; }
  [[nodiscard]] const VectorBuffer& column(std::size_t index) const { return columns_[index]; }
  [[nodiscard]] std::size_t bytesHeld() const;
  [[nodiscard]] std::size_t bytesUsed() const;

  // reset() and resize() work as they do in VectorBuffer.
  void reset(std::size_t size = 0) {
    for (VectorBuffer& buffer : columns_) buffer.reset(size);
    size_ = size;
  }
  void resize(std::size_t size) {
    for (VectorBuffer& buffer : columns_) buffer.resize(size);
    size_ = size;
  }
  // Empties the buffer and frees its memory.
  void release();

  void append(std::span<const Value> row);
  void append(const Batch& batch) { append(batch.columns, allRows(batch.size)); }
  void append(std::span<const Vector> columns, std::span<const RowIndex> rows);

  // Points `batch` at up to batchRows rows, starting at row `first`.
  void view(Batch& batch, std::size_t first = 0) const;

 private:
  std::vector<VectorBuffer> columns_;
  std::size_t size_ = 0;
};

}  // namespace bennu
