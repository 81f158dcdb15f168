#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/types/row_buffer.h"
#include "sql/logical/logical.h"

namespace bennu {

// The rows that a statement returns.
class Result {
 public:
  virtual ~Result() = default;

  [[nodiscard]] virtual std::span<const ResultColumn> columns() const = 0;
  // Returns the next batch, or null at the end. A batch has at least one row and one vector for
  // each column, and stays valid until the next call.
  virtual const Batch* next() = 0;
  // Returns false if next() will only hand over rows that are ready, which is not worth timing.
  [[nodiscard]] virtual bool nextDoesWork() const { return false; }
  // Releases the rows and whatever they are read from. columns() remains valid.
  virtual void close() noexcept = 0;
};

// A result whose rows are all in memory.
class StoredResult final : public Result {
 public:
  explicit StoredResult(std::vector<ResultColumn> columns);

  [[nodiscard]] RowBuffer& rows() { return rows_; }

  [[nodiscard]] std::span<const ResultColumn> columns() const override { return columns_; }
  const Batch* next() override;
  void close() noexcept override;

 private:
  std::vector<ResultColumn> columns_;
  RowBuffer rows_;
  Batch batch_;
  std::size_t emitted_ = 0;
};

// The outcome of one execution of a statement.
struct Outcome {
  Result* result = nullptr;  // The command owns the result, which lasts until its next execution.
  std::int64_t count = 0;    // The number of rows changed, or -1 for a query.
  std::vector<std::string> warnings;
};

}  // namespace bennu
