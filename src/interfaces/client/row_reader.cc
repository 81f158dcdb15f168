#include "interfaces/client/row_reader.h"

#include <utility>

#include "base/common/error.h"

namespace bennu::detail {

void RowReader::open(Result& result, StatementTrace& trace, ProgressMeter& progress) {
  trace_ = &trace;
  progress_ = &progress;
  trace.pause();
  result_ = &result;
  columns_ = result.columns();
  isPastEnd_ = wasNull_ = false;
}

void RowReader::close() noexcept {
  batch_ = prefetched_ = nullptr;
  Result* result = std::exchange(result_, nullptr);
  if (!result || isPastEnd_) return;
  result->close();
  trace_->finish();
}

bool RowReader::nextBatch() {
  if (isPastEnd_) return false;
  if (prefetched_) {
    batch_ = std::exchange(prefetched_, nullptr);
    return true;
  }
  progress_->adoptThread();
  if (result_->nextDoesWork()) trace_->resume();
  try {
    batch_ = result_->next();
  } catch (...) {
    trace_->finish(codeOfCurrentError());
    close();
    throw;
  }
  row_ = 0;
  // The result is closed at its end, so that it holds no snapshot however long its handle lives.
  isPastEnd_ = batch_ == nullptr;
  trace_->pause();
  if (isPastEnd_) {
    result_->close();
    trace_->finish();
  } else {
    trace_->addRows(static_cast<std::int64_t>(batch_->size));
  }
  return !isPastEnd_;
}

const Batch* RowReader::takeBatch() {
  if (!next()) return nullptr;
  const std::size_t first = std::exchange(row_, batch_->size - 1);
  if (first == 0) return batch_;
  rest_ = {.size = batch_->size - first};
  for (const Vector& column : batch_->columns) rest_.columns.push_back(column.skip(first));
  return &rest_;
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
