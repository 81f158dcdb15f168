#include <algorithm>
#include <ranges>

#include "base/types/decimal_math.h"
#include "execution/window/window_rows.h"

namespace bennu {
namespace {

using Edge = RowIndex RowSpan::*;

// Returns the bound's offset as a count of rows, capped at the number of rows, and negative for
// PRECEDING. Throws ArgumentOutOfRange if the offset is negative or NULL.
std::int64_t offsetOf(const FrameBound& bound, const WindowRows& rows) {
  const Value offset = evaluateOnce(bound.offset, rows.context.run);
  if (offset.isNull() || offset.as<Decimal>() < Decimal(0))
    fail(ErrorCode::ArgumentOutOfRange, "A frame's offset cannot be negative or NULL.");
  const std::int64_t count =
      decimal::toInt64(std::min(offset.as<Decimal>(), Decimal(std::int64_t{rows.size()})))
          .value_or(0);
  return bound.edge == FrameEdge::Preceding ? -count : count;
}

// Sets one edge of each frame for a RANGE bound with an offset. A row whose key is NULL takes the
// edge of its peer group.
template <typename T>
void placeByValue(const FrameBound& bound, const WindowRows& rows, Edge edge,
                  std::vector<RowSpan>& frames) {
  const VectorBuffer& keys = rows.column(bound.key);
  const VectorBuffer& moved = rows.column(bound.movedKey);
  const SortKey& order = rows.plan.order.front();
  for (RowIndex row = 0; row < rows.size(); ++row) {
    if (moved.isNull(row)) {
      frames[row].*edge = rows.peers[row].*edge;
      continue;
    }
    const T& limit = moved.data<T>()[row];
    const auto isBeforeEdge = [&](RowIndex other) {
      if (keys.isNull(other)) return !order.nullsLast;
      const T& key = keys.data<T>()[other];
      return isEqual(key, limit) ? edge == &RowSpan::end : isLess(key, limit) != order.isDescending;
    };
    const auto partition = std::views::iota(rows.partitions[row].begin, rows.partitions[row].end);
    frames[row].*edge =
        rows.partitions[row].begin +
        static_cast<RowIndex>(std::ranges::partition_point(partition, isBeforeEdge) -
                              partition.begin());
  }
}

void placeEdge(const FrameBound& bound, bool isRange, const WindowRows& rows, Edge edge,
               std::vector<RowSpan>& frames) {
  if (bound.edge == FrameEdge::PartitionStart || bound.edge == FrameEdge::PartitionEnd) return;
  const std::int64_t offset = bound.offset ? offsetOf(bound, rows) : 0;
  if (isRange && bound.offset) {
    return withPhysical(rows.column(bound.key).physical(),
                        [&]<typename T>() { placeByValue<T>(bound, rows, edge, frames); });
  }
  for (RowIndex row = 0; row < rows.size(); ++row) {
    const RowSpan& partition = rows.partitions[row];
    const std::int64_t position =
        isRange ? rows.peers[row].*edge : row + offset + (edge == &RowSpan::end);
    frames[row].*edge =
        static_cast<RowIndex>(std::clamp<std::int64_t>(position, partition.begin, partition.end));
  }
}

}  // namespace

std::vector<RowSpan> framesOf(const WindowCall& call, const WindowRows& rows) {
  std::vector<RowSpan> frames = rows.partitions;
  placeEdge(call.start, call.isRange, rows, &RowSpan::begin, frames);
  placeEdge(call.end, call.isRange, rows, &RowSpan::end, frames);
  for (RowSpan& frame : frames) frame.end = std::max(frame.begin, frame.end);
  return frames;
}

}  // namespace bennu
