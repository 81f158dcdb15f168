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
  // At least one row, with one vector for each column, until the next call; or null at the end.
  virtual const Batch* next() = 0;
  // False if next() has only to hand over what is there, which is not worth timing.
  [[nodiscard]] virtual bool isAtWork() const { return false; }
  // Lets go of what it reads. Its columns stay.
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

// What one run of a statement gave.
struct Outcome {
  Result* result = nullptr;  // Owned by the command, until it runs again.
  std::int64_t count = 0;    // The rows changed, or -1 for a query.
  std::vector<std::string> warnings;
};

}  // namespace bennu
