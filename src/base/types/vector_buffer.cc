#include "base/types/vector_buffer.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/common/simd.h"
#include "base/types/short_text.h"

namespace bennu {
namespace {

// Makes each text point to a copy of its bytes in `arena`.
void copyBytes(std::span<std::string_view> texts, Arena& arena) {
  for (std::string_view& text : texts) {
    char* bytes = arena.allocate(text.size());
    copyText(text, bytes);
    text = text.empty() ? "" : std::string_view(bytes, text.size());
  }
}

}  // namespace

std::size_t VectorBuffer::bytesHeld() const {
  return capacity_ * sizeOfValue(physical_) + nulls_.capacity() +
         unscaled_.capacity() * sizeof(std::int64_t) + bytes_.bytesHeld();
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

std::int64_t* VectorBuffer::unscaled() {
  if (unscaled_.size() < size_) unscaled_.resize(size_);
  return unscaled_.data();
}

// A Decimal is written as its three words, because a loop over its fields does not vectorise.
void VectorBuffer::widen(int scale) {
  static_assert(sizeof(Decimal) == 3 * sizeof(std::int64_t) &&
                std::endian::native == std::endian::little);
  using Word [[gnu::may_alias]] = std::int64_t;
  vectorised([words = reinterpret_cast<Word*>(values_.get()), digits = unscaled_.data(),
              count = size_, scale] {
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      words[3 * i] = digits[i];
      words[3 * i + 1] = digits[i] >> 63;
      words[3 * i + 2] = scale;
    }
  });
  scale_ = static_cast<std::int16_t>(scale);
  isNarrow_ = true;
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
    T* out = data<T>() + first;
    const T* values = source.data<T>();
    const RowIndex* indexes = source.indexes;
    for (std::size_t i = 0; i < rows.size(); ++i) out[i] = values[indexes[rows[i]]];
    if constexpr (std::same_as<T, std::string_view>) copyBytes({out, rows.size()}, bytes_);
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
