#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/schema/table.h"
#include "base/types/vector_buffer.h"

namespace bennu {

// Collects stored rows, and turns them into vectors a column at a time.
class RowDecoder {
 public:
  // `layout` must hold each of `columns`, which are distinct. `table` and `layout` must outlive it.
  RowDecoder(const Table& table, const RowLayout& layout, std::span<const ColumnId> columns);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool needsValues() const { return !valueColumns_.empty(); }
  // Whether it holds a batch of rows, or so many bytes that they should make one.
  [[nodiscard]] bool isFull() const { return size_ == batchRows || copiedBytes_ > maxBytes; }

  // Forgets the rows, and invalidates what decode() returned.
  void clear();
  // Copies what the columns need of one row.
  void add(std::string_view storedKey, std::string_view value) {
    ++size_;
    if (!keyColumns_.empty()) keys_.push_back(copy(storedKey.substr(prefixSize_)));
    if (!valueColumns_.empty()) values_.push_back(copy(value));
  }
  // Decodes the rows added since clear(). Call it once.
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
  std::vector<std::size_t> keyColumns_;  // The output of each key part, up to the last one needed.
  std::vector<ValueColumn> valueColumns_;
  std::vector<VectorBuffer> outputs_;

  Arena bytes_;
  std::size_t copiedBytes_ = 0;
  std::size_t size_ = 0;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
};

}  // namespace bennu
