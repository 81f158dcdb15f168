#include "client/row_reader.h"

#include <utility>

#include "common/error.h"

namespace bennu::detail {

void RowReader::open(Result& result) {
  result_ = &result;
  columns_ = result.columns();
  isPastEnd_ = wasNull_ = false;
}

void RowReader::close() noexcept {
  batch_ = nullptr;
  if (Result* result = std::exchange(result_, nullptr); result && !isPastEnd_) result->close();
}

bool RowReader::nextBatch() {
  if (isPastEnd_) return false;
  try {
    batch_ = result_->next();
  } catch (...) {
    close();
    throw;
  }
  row_ = 0;
  // A result that has been read holds no snapshot, however long its handle lives.
  isPastEnd_ = batch_ == nullptr;
  if (isPastEnd_) result_->close();
  return !isPastEnd_;
}

void RowReader::failCell(int column) const {
  if (column < 1 || std::cmp_greater(column, columns_.size())) {
    fail(ErrorCode::PositionOutOfRange, "There is no column {}: they are numbered from 1 to {}.",
         column, columns_.size());
  }
  if (isPastEnd_)
    fail(ErrorCode::PastLastRow, "There is no row to read: next() has returned false.");
  fail(ErrorCode::BeforeFirstRow, "There is no row to read until next() is called.");
}

}  // namespace bennu::detail
