#include <algorithm>
#include <ranges>

#include "base/types/decimal_math.h"
#include "execution/window/window_rows.h"

namespace bennu {
namespace {

using Edge = RowIndex RowSpan::*;

// Returns the bound's offset as a count of rows, capped at the most that a partition has, and
// negative for PRECEDING. Throws ArgumentOutOfRange if the offset is negative or NULL.
std::int64_t offsetOf(const FrameBound& bound, const WindowRows& rows) {
  const Value offset = evaluateOnce(bound.offset, rows.context.run);
  if (offset.isNull() || offset.as<Decimal>() < Decimal(0))
    fail(ErrorCode::ArgumentOutOfRange, "A frame's offset cannot be negative or NULL.");
  const std::int64_t count =
      decimal::toInt64(std::min(offset.as<Decimal>(), Decimal(std::int64_t{INT32_MAX})))
          .value_or(0);
  return bound.edge == FrameEdge::Preceding ? -count : count;
}

// Returns the first position of `span` that fails `isBefore`. The search gallops from `guess`, so
// it reads only nearby rows if the edge has moved little.
template <typename IsBefore>
RowIndex partitionPointNear(RowSpan span, RowIndex guess, const IsBefore& isBefore) {
  if (guess < span.end && isBefore(guess)) {
    RowIndex step = 1;
    for (; step < span.end - guess && isBefore(guess + step); step *= 2) guess += step;
    span = {guess + 1, guess + std::min(step, span.end - guess)};
  } else {
    RowIndex step = 1;
    for (; step <= guess - span.begin && !isBefore(guess - step); step *= 2) guess -= step;
    span = {guess - std::min(step - 1, guess - span.begin), guess};
  }
  const auto positions = std::views::iota(span.begin, span.end);
  return span.begin + static_cast<RowIndex>(std::ranges::partition_point(positions, isBefore) -
                                            positions.begin());
}

// Sets one edge of each frame for a RANGE bound with an offset. A row whose key is NULL takes the
// edge of its peer group.
template <typename T>
void placeByValue(const FrameBound& bound, const WindowRows& rows, Edge edge,
                  std::vector<RowSpan>& frames) {
  PartitionColumn<T> keys(rows, bound.key);
  const VectorBuffer& moved = rows.column(bound.movedKey);
  const SortKey& order = rows.plan.order.front();
  for (RowIndex row = 0; row < rows.size(); ++row) {
    if (moved.isNull(row)) {
      frames[row].*edge = rows.peers[row].*edge;
      continue;
    }
    const T& limit = moved.data<T>()[row];
    const auto isBeforeEdge = [&](RowIndex other) {
      const T* key = keys.at(other);
      if (!key) return !order.nullsLast;
      return isEqual(*key, limit) ? edge == &RowSpan::end
                                  : isLess(*key, limit) != order.isDescending;
    };
    const RowSpan& partition = rows.partitions[row];
    const RowIndex previous = row > 0 ? frames[row - 1].*edge : rows.first;
    frames[row].*edge = partitionPointNear(
        partition, std::clamp(previous, partition.begin, partition.end), isBeforeEdge);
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
        isRange ? rows.peers[row].*edge : rows.first + row + offset + (edge == &RowSpan::end);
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
