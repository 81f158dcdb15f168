#pragma once

#include <string_view>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "sql/logical/logical.h"
#include "storage/codec/row_decoder.h"

namespace bennu {

// Collects the result of a RETURNING clause from the stored form of the rows.
class ReturningRows {
 public:
  // The arguments must outlive this object.
  ReturningRows(const Table& table, const Returning& returning, const ExecutionContext& context);

  void add(std::string_view key, std::string_view value);
  [[nodiscard]] RowBuffer finish();

 private:
  void evaluatePending();

  RowDecoder decoder_;
  EvaluatorList expressions_;
  RowBuffer rows_;
  MemoryReservation memory_;
};

}  // namespace bennu
