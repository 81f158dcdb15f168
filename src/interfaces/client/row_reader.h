#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/common/arena.h"
#include "engine/monitoring/activity.h"
#include "engine/statement/result.h"

namespace bennu::detail {

// A place in a result, a row at a time.
class RowReader {
 public:
  // One value of the present row.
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
  // It finishes `trace` when the rows end.
  void open(Result& result, StatementTrace& trace, ProgressMeter& progress);
  void close() noexcept;

  [[nodiscard]] std::span<const ResultColumn> columns() const { return columns_; }
  // An error closes the reader.
  bool next() {
    texts_.clear();
    return (batch_ && ++row_ < batch_->size) || nextBatch();
  }

  // `column` counts from 1. Throws if it is out of range, or there is no present row.
  [[nodiscard]] Cell cell(int column) const {
    const auto index = static_cast<std::size_t>(column) - 1;
    if (!batch_ || index >= columns_.size()) failCell(column);
    const Vector& values = batch_->columns[index];
    return {values, row_, columns_[index], values.isNull(row_)};
  }
  // As cell(), and remembers whether it was NULL.
  [[nodiscard]] Cell read(int column) {
    const Cell found = cell(column);
    wasNull_ = found.isNull;
    return found;
  }
  [[nodiscard]] bool wasNull() const { return wasNull_; }

  // A copy that lasts until the next row.
  std::string_view keep(std::string_view text) { return texts_.copy(text); }

 private:
  bool nextBatch();
  [[noreturn]] void failCell(int column) const;

  Result* result_ = nullptr;
  StatementTrace* trace_ = nullptr;
  ProgressMeter* progress_ = nullptr;
  std::span<const ResultColumn> columns_;
  const Batch* batch_ = nullptr;
  std::size_t row_ = 0;
  bool isPastEnd_ = false;
  bool wasNull_ = false;
  Arena texts_;
};

}  // namespace bennu::detail
