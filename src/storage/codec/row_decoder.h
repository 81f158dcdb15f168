#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/schema/table.h"
#include "base/types/short_text.h"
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
    if (!keyColumns_.empty()) keys_.push_back(copy(withoutLeadingParts(storedKey)));
    if (!valueColumns_.empty()) values_.push_back(copy(value));
  }
  // Adds `count` rows whose keys start with `prefix`. rowAt(i) returns the rest of a row's key, and
  // its value. The values are not copied: the decoder holds on to their `owner` until clear().
  template <typename RowAt>
  void addRun(std::string_view prefix, std::size_t count, const RowAt& rowAt,
              std::shared_ptr<const char> owner);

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

  // Removes the bucket and the columns that come before the first one that is needed. Neighbouring
  // keys mostly agree in these, and one comparison then skips them all.
  std::string_view withoutLeadingParts(std::string_view storedKey) {
    if (firstRead_ == 0) return storedKey.substr(prefixSize_);
    if (!leading_.empty() && storedKey.starts_with(leading_))
      return storedKey.substr(leading_.size());
    return takeLeadingParts(storedKey);
  }
  std::string_view takeLeadingParts(std::string_view storedKey);
  void addKey(std::string_view prefix, std::string_view suffix);

  const RowLayout& layout_;
  std::size_t prefixSize_;
  // For each key part up to the last one that is needed, its index in outputs_, or `skipped`.
  std::vector<std::size_t> keyColumns_;
  std::size_t firstRead_ = 0;  // The position of the first key part that is needed.
  std::string leading_;        // What was removed from the last key, if it can serve for the next.
  std::string wholeKey_;
  std::vector<ValueColumn> valueColumns_;
  std::vector<VectorBuffer> outputs_;

  Arena bytes_;
  std::size_t copiedBytes_ = 0;
  std::size_t size_ = 0;
  std::vector<std::string_view> keys_;
  std::vector<std::string_view> values_;
  std::vector<std::shared_ptr<const char>> owners_;
};

template <typename RowAt>
void RowDecoder::addRun(std::string_view prefix, std::size_t count, const RowAt& rowAt,
                        std::shared_ptr<const char> owner) {
  size_ += count;
  if (!valueColumns_.empty()) {
    values_.resize(size_);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view value = values_[size_ - count + i] = rowAt(i).second;
      copiedBytes_ += value.size();
    }
    owners_.push_back(std::move(owner));
  }
  if (keyColumns_.empty()) return;

  addKey(prefix, rowAt(0).first);
  const std::size_t removed = firstRead_ == 0 ? prefixSize_ : leading_.size();
  if (removed == 0 || removed > prefix.size()) {
    for (std::size_t i = 1; i < count; ++i) addKey(prefix, rowAt(i).first);
    return;
  }
  prefix.remove_prefix(removed);
  keys_.resize(size_);
  for (std::size_t i = 1; i < count; ++i) {
    const std::string_view suffix = rowAt(i).first;
    const std::size_t size = prefix.size() + suffix.size();
    char* key = bytes_.allocate(size);
    copyText(prefix, key);
    copyText(suffix, key + prefix.size());
    keys_[size_ - count + i] = {key, size};
    copiedBytes_ += size;
  }
}

}  // namespace bennu
