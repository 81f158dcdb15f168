#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "base/common/arena.h"
#include "engine/monitoring/activity.h"
#include "engine/statement/result.h"

namespace bennu::detail {

// A cursor that reads the batches of a Result one row at a time.
class RowReader {
 public:
  // One value of the current row.
  struct Cell {
    const Vector& values;
    std::size_t row;
    const ResultColumn& column;
    bool isNull;

    template <typename T>
    [[nodiscard]] const T& as() const {
      return values.at<T>(row);
    }
  };

  [[nodiscard]] bool isOpen() const { return result_ != nullptr; }
  // Starts reading `result`. The reader finishes `trace` when the rows end or it is closed.
  void open(Result& result, StatementTrace& trace, ProgressMeter& progress);
  void close() noexcept;

  [[nodiscard]] std::span<const ResultColumn> columns() const { return columns_; }
  // Moves to the next row, or returns false at the end. An error closes the reader.
  bool next() {
    texts_.clear();
    return (batch_ && ++row_ < batch_->size) || nextBatch();
  }

  // Computes the first batch, and stays before its first row.
  void prefetch() {
    if (!batch_ && nextBatch()) prefetched_ = std::exchange(batch_, nullptr);
  }
  // Returns the number of rows after the current one that have been computed.
  [[nodiscard]] std::size_t bufferedRows() const {
    if (prefetched_) return prefetched_->size;
    return batch_ ? batch_->size - row_ - 1 : 0;
  }
  // Returns some of the rows after the current one, and moves to the last of them. Returns null at
  // the end.
  [[nodiscard]] const Batch* takeBatch();

  // `column` counts from 1. Throws if it is out of range, or if there is no current row.
  [[nodiscard, gnu::always_inline]] Cell cell(int column) const {
    const auto index = static_cast<std::size_t>(column) - 1;
    if (!batch_ || index >= columns_.size()) failCell(column);
    const Vector& values = batch_->columns[index];
    return {values, row_, columns_[index], values.isNull(row_)};
  }
  // Works like cell(), and also records the answer for wasNull().
  [[nodiscard, gnu::always_inline]] Cell read(int column) {
    const Cell found = cell(column);
    wasNull_ = found.isNull;
    return found;
  }
  [[nodiscard]] bool wasNull() const { return wasNull_; }

  // Returns a copy of `text` that stays valid until the next row.
  std::string_view keep(std::string_view text) { return texts_.copy(text); }

 private:
  bool nextBatch();
  [[noreturn]] void failCell(int column) const;

  Result* result_ = nullptr;
  StatementTrace* trace_ = nullptr;
  ProgressMeter* progress_ = nullptr;
  std::span<const ResultColumn> columns_;
  const Batch* batch_ = nullptr;
  const Batch* prefetched_ = nullptr;
  Batch rest_;
  std::size_t row_ = 0;
  bool isPastEnd_ = false;
  bool wasNull_ = false;
  Arena texts_;
};

}  // namespace bennu::detail
