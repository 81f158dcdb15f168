#include "base/types/row_buffer.h"

#include <algorithm>

namespace bennu {

RowBuffer::RowBuffer(std::span<const DataType> types) {
  columns_.reserve(types.size());
  for (const DataType& type : types) columns_.emplace_back(type.physical());
}

std::size_t RowBuffer::bytesHeld() const {
  std::size_t bytes = 0;
  for (const VectorBuffer& buffer : columns_) bytes += buffer.bytesHeld();
  return bytes;
}

std::size_t RowBuffer::bytesUsed() const {
  std::size_t bytes = 0;
  for (const VectorBuffer& buffer : columns_) bytes += buffer.bytesUsed();
  return bytes;
}

void RowBuffer::release() {
  for (VectorBuffer& buffer : columns_) buffer = VectorBuffer(buffer.physical());
  size_ = 0;
}

void RowBuffer::append(std::span<const Value> row) {
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].append(row[i]);
  ++size_;
}

void RowBuffer::append(std::span<const Vector> columns, std::span<const RowIndex> rows) {
  for (std::size_t i = 0; i < columns_.size(); ++i) columns_[i].append(columns[i], rows);
  size_ += rows.size();
}

void RowBuffer::view(Batch& batch, std::size_t first) const {
  batch.size = std::min(size_ - first, batchRows);
  batch.columns.resize(columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    batch.columns[i] = first == 0 ? columns_[i].view() : columns_[i].view(first);
  }
}

}  // namespace bennu
