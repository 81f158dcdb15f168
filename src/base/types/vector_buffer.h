#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/types/vector.h"

namespace bennu {

// Owns any number of values of one physical type, in a flat array. It keeps its memory when it is
// reset, so a buffer that is reused for each batch stops allocating. Any change invalidates its
// views.
class VectorBuffer {
 public:
  explicit VectorBuffer(Physical physical = Physical::Int64) : physical_(physical) {}

  [[nodiscard]] Physical physical() const { return physical_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // bytesHeld() is the allocated memory, and bytesUsed() is the part that the current rows need.
  [[nodiscard]] std::size_t bytesHeld() const;
  [[nodiscard]] std::size_t bytesUsed() const;

  // Discards the contents, and makes `size` rows that are not NULL. The caller must set each row.
  void reset(std::size_t size = 0) {
    size_ = 0;
    hasNulls_ = false;
    bytes_.clear();
    resize(size);
  }
  // Changes the size and keeps the remaining rows. The caller must set each new row.
  void resize(std::size_t size) {
    isNarrow_ = false;
    if (size > capacity_) grow(size);
    if (hasNulls_) nulls_.resize(size);
    size_ = size;
  }

  // Returns the array of values. The bytes of a string_view written to it are not copied, so they
  // must outlive the buffer's views or come from keep().
  template <typename T>
  [[nodiscard]] T* data() {
    if constexpr (!std::is_arithmetic_v<T> || sizeof(T) == 1) isNarrow_ = false;
    return reinterpret_cast<T*>(values_.get());
  }
  template <typename T>
  [[nodiscard]] const T* data() const {
    return reinterpret_cast<const T*>(values_.get());
  }
  // Decimals of one scale that fit in 64 bits are set in two steps. The caller writes the digits of
  // every row to unscaled(), and then calls widen().
  [[nodiscard]] std::int64_t* unscaled();
  void widen(int scale);

  // Copies `bytes` into memory that the buffer owns until it is reset.
  std::string_view keep(std::string_view bytes) { return bytes_.copy(bytes); }
  char* allocateBytes(std::size_t size) { return bytes_.allocate(size); }
  // Makes the buffer throw Arena::LimitReached in place of holding more than `bytes` of strings.
  void limitBytes(std::size_t bytes) { bytes_.setLimit(bytes); }

  // Sets the value of a row that is not marked NULL. A string's bytes are copied.
  template <typename T>
  void set(std::size_t row, const T& value) {
    if constexpr (std::same_as<T, std::string_view>) {
      data<T>()[row] = keep(value);
    } else {
      data<T>()[row] = value;
    }
  }
  void setValue(std::size_t row, const Value& value);
  void setNull(std::size_t row);
  [[nodiscard]] bool isNull(std::size_t row) const { return hasNulls_ && nulls_[row]; }
  // Returns the NULL flags, one byte per row. A row that is marked NULL through this pointer still
  // needs some valid value.
  [[nodiscard]] std::uint8_t* nullFlags();

  // The append functions copy the bytes of the strings that they add.
  void append(const Value& value);
  void append(const Vector& source, std::size_t count) { append(source, allRows(count)); }
  void append(const Vector& source, std::span<const RowIndex> rows);
  // Copies row i of `source` to row targets[i]. Strings borrow their bytes from `source`.
  void scatter(const Vector& source, Selection targets);
  // Replaces the contents with the given rows of `source`. Strings borrow their bytes from
  // `source`.
  void gather(const VectorBuffer& source, std::span<const RowIndex> rows);

  // Returns a view of the rows from `first` on.
  [[nodiscard]] Vector view(std::size_t first) const { return view().valuesFrom(first); }
  [[nodiscard]] Vector view() const {
    return {.values = values_.get(),
            .nulls = hasNulls_ ? nulls_.data() : nullptr,
            .physical = physical_,
            .scale = scale_,
            .unscaled = isNarrow_ ? unscaled_.data() : nullptr};
  }
  // Returns a constant vector that repeats the first row.
  [[nodiscard]] Vector constantView() const {
    Vector constant = view();
    constant.indexes = allZeroIndexes.data();
    return constant;
  }

 private:
  void grow(std::size_t atLeast);

  Physical physical_;
  bool hasNulls_ = false;
  bool isNarrow_ = false;
  std::int16_t scale_ = 0;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
  std::unique_ptr<std::byte[]> values_;  // NOLINT(*-avoid-c-arrays)
  std::vector<std::uint8_t> nulls_;
  std::vector<std::int64_t> unscaled_;
  Arena bytes_;
};

}  // namespace bennu
