#pragma once

#include <span>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"

namespace bennu {

// The rows from `begin` up to, but not including, `end`.
struct RowSpan {
  RowIndex begin = 0;
  RowIndex end = 0;

  [[nodiscard]] RowIndex size() const { return end - begin; }
};

// One or more whole partitions of a window's input, in order.
struct WindowRows {
  const plan::Window& plan;
  const SlotLayout& layout;
  const RowBuffer& rows;  // The buffer may hold more rows after these partitions.
  ExecutionContext& context;
  // For each row, the span of its partition and the span of its peer group.
  std::vector<RowSpan> partitions;
  std::vector<RowSpan> peers;

  [[nodiscard]] RowIndex size() const { return static_cast<RowIndex>(partitions.size()); }
  [[nodiscard]] const VectorBuffer& column(SlotId slot) const {
    return rows.column(layout.positionOf(slot));
  }
};

// Returns the frame of each row. An empty frame still lies within its partition.
[[nodiscard]] std::vector<RowSpan> framesOf(const WindowCall& call, const WindowRows& rows);

// Both functions fill `out` with one value for each row. The values may borrow from `rows`.
void computeWindowFunction(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);
void computeWindowAggregate(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);

}  // namespace bennu
