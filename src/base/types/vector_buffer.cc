#include "base/types/vector_buffer.h"

#include <algorithm>
#include <cstring>

namespace bennu {

std::size_t VectorBuffer::bytesHeld() const {
  return capacity_ * sizeOfValue(physical_) + nulls_.capacity() + bytes_.bytesHeld();
}

std::size_t VectorBuffer::bytesUsed() const {
  return size_ * sizeOfValue(physical_) + bytes_.bytesHeld() - bytes_.mark().left;
}

void VectorBuffer::grow(std::size_t atLeast) {
  const std::size_t capacity = std::max(atLeast, capacity_ * 2);
  const std::size_t width = sizeOfValue(physical_);
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  auto values = std::make_unique_for_overwrite<std::byte[]>(capacity * width);
  if (size_ > 0) std::memcpy(values.get(), values_.get(), size_ * width);
  values_ = std::move(values);
  capacity_ = capacity;
}

std::uint8_t* VectorBuffer::nullFlags() {
  if (!hasNulls_) nulls_.assign(size_, 0);
  hasNulls_ = true;
  return nulls_.data();
}

void VectorBuffer::setNull(std::size_t row) {
  nullFlags()[row] = 1;
  withPhysical(physical_, [&]<typename T>() { data<T>()[row] = T(); });
}

void VectorBuffer::setValue(std::size_t row, const Value& value) {
  if (value.isNull()) return setNull(row);
  withPhysical(physical_, [&]<typename T>() { set(row, value.as<T>()); });
}

void VectorBuffer::append(const Value& value) {
  resize(size_ + 1);
  setValue(size_ - 1, value);
}

void VectorBuffer::append(const Vector& source, std::span<const RowIndex> rows) {
  const std::size_t first = size_;
  resize(first + rows.size());
  withPhysical(physical_, [&]<typename T>() {
    for (std::size_t i = 0; i < rows.size(); ++i) set(first + i, source.at<T>(rows[i]));
  });
  if (!source.nulls) return;
  std::uint8_t* flags = nullFlags() + first;
  for (std::size_t i = 0; i < rows.size(); ++i) flags[i] = source.nulls[source.indexes[rows[i]]];
}

void VectorBuffer::scatter(const Vector& source, Selection targets) {
  withPhysical(physical_, [&]<typename T>() {
    T* values = data<T>();
    for (std::size_t i = 0; i < targets.size(); ++i) values[targets[i]] = source.at<T>(i);
  });
  if (!source.nulls && !hasNulls_) return;
  std::uint8_t* flags = nullFlags();
  for (std::size_t i = 0; i < targets.size(); ++i) flags[targets[i]] = source.isNull(i);
}

void VectorBuffer::gather(const VectorBuffer& source, std::span<const RowIndex> rows) {
  reset(rows.size());
  withPhysical(physical_, [&]<typename T>() {
    T* values = data<T>();
    for (std::size_t i = 0; i < rows.size(); ++i) values[i] = source.data<T>()[rows[i]];
  });
  if (!source.hasNulls_) return;
  std::uint8_t* flags = nullFlags();
  for (std::size_t i = 0; i < rows.size(); ++i) flags[i] = source.nulls_[rows[i]];
}

}  // namespace bennu
