// Computes any aggregate over any frame with the aggregate's own accumulator. Depending on the
// frame, it uses one group for each partition, running totals, or a segment tree, which merges
// O(log n) states for each row.
#include <numeric>

#include "execution/aggregate/distinct_accumulator.h"
#include "execution/window/window_rows.h"

namespace bennu {
namespace {

class FrameAggregator {
 public:
  FrameAggregator(const WindowCall& call, const WindowRows& rows)
      : call_(call), rows_(rows), memory_(rows.context.memory) {}

  // Handles frames that cover the whole partition.
  void overPartitions(VectorBuffer& out) {
    std::vector<RowIndex> groups(rows_.size());
    for (RowIndex row = 1; row < groups.size(); ++row)
      groups[row] = groups[row - 1] + (rows_.partitions[row].begin == row);
    finish(*accumulate(groups), groups.back() + 1, groups, out);
  }

  // Handles frames that begin at the start of the partition, with running totals.
  void overRunningFrames(VectorBuffer& out) {
    const std::unique_ptr<Accumulator> totals = accumulate(oneGroupPerRow());
    totals->grow(rows_.size() + 1);
    for (RowIndex row = 1; row < rows_.size(); ++row) {
      if (rows_.partitions[row].begin < row) plan(row - 1, row);
      if (from_.size() == batchRows) merge(*totals, *totals);
    }
    merge(*totals, *totals);

    std::vector<RowIndex> groups;
    for (const RowSpan& frame : framesOf(call_, rows_))
      groups.push_back(frame.size() > 0 ? frame.end - 1 : rows_.size());
    finish(*totals, rows_.size() + 1, groups, out);
  }

  // Handles all other frames with a segment tree. It climbs the tree one level at a time, so only
  // two levels exist at once.
  void overAnyFrames(VectorBuffer& out) {
    std::vector<RowSpan> frames = framesOf(call_, rows_);
    const std::vector<RowIndex> groups = oneGroupPerRow();
    std::unique_ptr<Accumulator> level = accumulate(groups);
    const std::unique_ptr<Accumulator> results = makeAccumulator(rows_.size());
    for (RowIndex width = rows_.size();; width /= 2) {
      bool isUnfinished = false;
      for (RowIndex row = 0; row < frames.size(); ++row) {
        RowSpan& frame = frames[row];
        if (frame.size() > 0 && frame.begin % 2 == 1) plan(frame.begin++, row);
        if (frame.size() > 0 && frame.end % 2 == 1) plan(--frame.end, row);
        frame = {frame.begin / 2, frame.end / 2};
        isUnfinished |= frame.size() > 0;
        if (from_.size() >= batchRows) merge(*results, *level);
      }
      merge(*results, *level);
      if (!isUnfinished) break;

      std::unique_ptr<Accumulator> above = makeAccumulator(width / 2);
      for (RowIndex node = 0; node < width / 2 * 2; ++node) plan(node, node / 2);
      merge(*above, *level);
      level = std::move(above);
    }
    finish(*results, rows_.size(), groups, out);
  }

 private:
  [[nodiscard]] std::vector<RowIndex> oneGroupPerRow() const {
    std::vector<RowIndex> groups(rows_.size());
    std::iota(groups.begin(), groups.end(), 0);
    return groups;
  }

  [[nodiscard]] std::unique_ptr<Accumulator> makeAccumulator(std::size_t groups) const {
    AggregateCall distinct{.implementation = call_.aggregate};
    for (const SlotId slot : call_.arguments) {
      if (call_.isDistinct)
        distinct.arguments.push_back(
            makeConstant({}, rows_.plan.input->output[rows_.layout.positionOf(slot)].type));
    }
    std::unique_ptr<Accumulator> accumulator =
        call_.isDistinct ? makeDistinctAccumulator(distinct) : call_.aggregate.makeAccumulator();
    accumulator->grow(groups);
    return accumulator;
  }

  // Adds row i to group groups[i] of a new accumulator. `groups` must be in ascending order.
  std::unique_ptr<Accumulator> accumulate(std::span<const RowIndex> groups) {
    std::unique_ptr<Accumulator> accumulator = makeAccumulator(groups.back() + 1);
    std::vector<Vector> arguments;
    for (std::size_t first = 0; first < groups.size(); first += batchRows) {
      arguments.clear();
      for (const SlotId slot : call_.arguments) arguments.push_back(rows_.column(slot).view(first));
      accumulator->add(arguments,
                       groups.subspan(first, std::min(batchRows, groups.size() - first)));
      account(accumulator->bytesHeld());
    }
    return accumulator;
  }

  void plan(RowIndex from, RowIndex to) {
    from_.push_back(from);
    to_.push_back(to);
  }

  void merge(Accumulator& into, const Accumulator& other) {
    into.merge(other, from_, to_);
    from_.clear();
    to_.clear();
    account(into.bytesHeld() + (&into == &other ? 0 : other.bytesHeld()));
  }

  void account(std::size_t bytes) {
    rows_.context.cancellation->check();
    memory_.resize(bytes, "a window");
  }

  // Writes the result of group groups[i] to row i of `out`.
  void finish(Accumulator& accumulator, std::size_t groupCount, std::span<const RowIndex> groups,
              VectorBuffer& out) const {
    VectorBuffer results(out.physical());
    accumulator.finish(0, groupCount, results);
    Vector ofRow = results.view();
    out.reset();
    for (std::size_t first = 0; first < rows_.size(); first += batchRows) {
      ofRow.indexes = groups.data() + first;
      out.append(ofRow, std::min(batchRows, rows_.size() - first));
    }
  }

  const WindowCall& call_;
  const WindowRows& rows_;
  MemoryReservation memory_;
  std::vector<RowIndex> from_;  // The pending merges, each from group from_[i] into group to_[i].
  std::vector<RowIndex> to_;
};

}  // namespace

void computeWindowAggregate(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  FrameAggregator aggregator(call, rows);
  if (call.start.edge != FrameEdge::PartitionStart) return aggregator.overAnyFrames(out);
  call.end.edge == FrameEdge::PartitionEnd ? aggregator.overPartitions(out)
                                           : aggregator.overRunningFrames(out);
}

}  // namespace bennu
