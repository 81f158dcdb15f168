#pragma once

#include <span>
#include <vector>

#include "base/types/row_buffer.h"
#include "execution/pipeline/operator.h"
#include "execution/window/spilled_partition.h"
#include "sql/physical/plan.h"

namespace bennu {

// The rows from `begin` up to, but not including, `end`.
struct RowSpan {
  RowIndex begin = 0;
  RowIndex end = 0;

  [[nodiscard]] RowIndex size() const { return end - begin; }
};

// The rows for which a window is being computed: one or more whole partitions of its input, or one
// block of a spilled partition. A row's position is `first` plus its index, and spans hold
// positions.
struct WindowRows {
  const plan::Window& plan;
  const SlotLayout& layout;
  const RowBuffer& rows;  // The buffer may hold more rows after these.
  ExecutionContext& context;
  // For each row, the span of its partition and the span of its peer group.
  std::vector<RowSpan> partitions;
  std::vector<RowSpan> peers;

  SpilledPartition* spilled = nullptr;
  RowIndex first = 0;
  std::int64_t peerGroupsBefore = 0;  // Those of the partition that start before `first`.

  [[nodiscard]] RowIndex size() const { return static_cast<RowIndex>(partitions.size()); }
  [[nodiscard]] const VectorBuffer& column(SlotId slot) const {
    return rows.column(layout.positionOf(slot));
  }
};

// Reads one column at any position of the rows' partitions.
template <typename T>
class PartitionColumn {
 public:
  PartitionColumn(const WindowRows& rows, SlotId slot)
      : spilled_(rows.spilled),
        index_(rows.layout.positionOf(slot)),
        values_(rows.column(slot).view()),
        held_{rows.first, rows.first + rows.size()} {}

  // Returns null for NULL. With a spilled partition, the value is valid only until the next call.
  [[nodiscard]] const T* at(RowIndex position) {
    if (position < held_.begin || position >= held_.end) {
      const std::size_t block = spilled_->blockOf(position);
      values_ = spilled_->read(block).columns[index_];
      held_ = {spilled_->startOf(block), spilled_->startOf(block + 1)};
    }
    const RowIndex row = position - held_.begin;
    return values_.nulls && values_.nulls[row] ? nullptr : values_.template data<T>() + row;
  }

 private:
  SpilledPartition* spilled_;
  std::size_t index_;
  Vector values_;
  RowSpan held_;
};

// Returns the frame of each row. An empty frame still lies within its partition.
[[nodiscard]] std::vector<RowSpan> framesOf(const WindowCall& call, const WindowRows& rows);

// Both functions fill `out` with one value for each row. The values may borrow from `rows`.
void computeWindowFunction(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);
void computeWindowAggregate(const WindowCall& call, const WindowRows& rows, VectorBuffer& out);

}  // namespace bennu
