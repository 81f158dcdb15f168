#pragma once

#include <span>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "sql/physical/plan.h"

namespace bennu {

// Rows from `begin` up to, but not including, `end`.
struct RowSpan {
  RowIndex begin = 0;
  RowIndex end = 0;

  [[nodiscard]] RowIndex size() const { return end - begin; }
};

// Some whole partitions of a window, in order.
struct WindowRows {
  const plan::Window& plan;
  const SlotLayout& layout;
  const RowBuffer& rows;  // It may have more rows after them.
  ExecutionContext& context;
  // For each row.
  std::vector<RowSpan> partitions;
  std::vector<RowSpan> peers;

  [[nodiscard]] RowIndex size() const { return static_cast<RowIndex>(partitions.size()); }
  [[nodiscard]] const VectorBuffer& column(SlotId slot) const {
    return rows.column(layout.positionOf(slot));
  }
};

// The frame of each row. An empty one still lies within its partition.
[[nodiscard]] std::vector<RowSpan> framesOf(const WindowCall& call, const WindowRows& rows);

// Both fill `out` with a value for each row, and it may borrow from them.
void computeWindowFunction(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);
void computeWindowAggregate(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);

}  // namespace bennu
