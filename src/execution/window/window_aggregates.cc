// Computes any aggregate over any frame with the aggregate's own accumulator. Depending on the
// frame, it uses one group for each partition, running totals, or a segment tree, which merges
// O(log n) states for each row.
#include <algorithm>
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

  // Handles all other frames.
  void overAnyFrames(VectorBuffer& out) {
    overElements(accumulate(oneGroupPerRow()), rows_.size(), framesOf(call_, rows_), out);
  }

  // Handles a frame that covers the whole of a spilled partition, whose result is computed once.
  void overSpilledPartition(VectorBuffer& out) {
    SpilledPartition::Totals& totals = rows_.spilled->totalsOf(call_);
    if (!totals.states) {
      totals.states = makeAccumulator(1);
      for (std::size_t block = 0; block < rows_.spilled->blockCount(); ++block)
        addBlock(totals, block, 0);
      totals.states->finish(0, 1, totals.whole);
    }
    out.reset(rows_.size());
    out.scatter(totals.whole.constantView(), allRows(rows_.size()));
  }

  // Handles other frames in a spilled partition. The frames' edges cut it into pieces, each of
  // which is aggregated once: from the totals of the blocks that it covers, and from the rows at
  // its ends.
  void overSpilledFrames(VectorBuffer& out) {
    std::vector<RowSpan> frames = framesOf(call_, rows_);
    std::vector<RowIndex> cuts;
    for (const RowSpan& frame : frames) cuts.insert(cuts.end(), {frame.begin, frame.end});
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    const auto pieceAt = [&](RowIndex cut) {
      return static_cast<RowIndex>(std::ranges::lower_bound(cuts, cut) - cuts.begin());
    };
    for (RowSpan& frame : frames) frame = {pieceAt(frame.begin), pieceAt(frame.end)};
    overElements(accumulatePieces(cuts), static_cast<RowIndex>(cuts.size() - 1), std::move(frames),
                 out);
  }

 private:
  // Aggregates spans of the `width` groups of `level` with a segment tree. It climbs the tree one
  // level at a time, so only two levels exist at once.
  void overElements(std::unique_ptr<Accumulator> level, RowIndex width, std::vector<RowSpan> frames,
                    VectorBuffer& out) {
    const std::unique_ptr<Accumulator> results = makeAccumulator(rows_.size());
    for (;; width /= 2) {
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
    finish(*results, rows_.size(), oneGroupPerRow(), out);
  }

  [[nodiscard]] std::vector<Vector> argumentsIn(std::size_t block, std::size_t firstRow) const {
    const Batch& batch = rows_.spilled->read(block);
    std::vector<Vector> arguments;
    for (const SlotId slot : call_.arguments)
      arguments.push_back(batch.columns[rows_.layout.positionOf(slot)].skip(firstRow));
    return arguments;
  }

  void addBlock(SpilledPartition::Totals& totals, std::size_t block, std::size_t group) const {
    const SpilledPartition& spilled = *rows_.spilled;
    totals.states->addToGroup(argumentsIn(block, 0),
                              spilled.startOf(block + 1) - spilled.startOf(block),
                              static_cast<RowIndex>(group));
    totals.memory.resize(totals.states->bytesHeld(), "a window");
  }

  // Returns a segment tree over the blocks. Block i is node blockCount + i, and node n merges 2n
  // and 2n + 1.
  const Accumulator& treeOfBlocks() {
    SpilledPartition::Totals& totals = rows_.spilled->totalsOf(call_);
    if (totals.states) return *totals.states;
    const std::size_t blocks = rows_.spilled->blockCount();
    totals.states = makeAccumulator(2 * blocks);
    for (std::size_t block = 0; block < blocks; ++block) addBlock(totals, block, blocks + block);
    for (auto node = static_cast<RowIndex>(2 * blocks - 1); node > 1; --node) plan(node, node / 2);
    merge(*totals.states, *totals.states);
    return *totals.states;
  }

  // Returns an accumulator whose group i has the rows from cuts[i] up to cuts[i + 1].
  std::unique_ptr<Accumulator> accumulatePieces(std::span<const RowIndex> cuts) {
    const SpilledPartition& spilled = *rows_.spilled;
    const Accumulator& tree = treeOfBlocks();
    std::unique_ptr<Accumulator> pieces = makeAccumulator(cuts.size() - 1);
    std::vector<RowIndex> groups;
    RowIndex piece = 0;
    for (RowIndex position = cuts.front(); position < cuts.back();) {
      while (cuts[piece + 1] <= position) ++piece;
      const std::size_t block = spilled.blockOf(position);
      const std::size_t endBlock = spilled.blockOf(cuts[piece + 1]);
      if (position == spilled.startOf(block) && endBlock > block) {
        planNodes(spilled.blockCount() + block, spilled.blockCount() + endBlock, piece);
        position = spilled.startOf(endBlock);
        continue;
      }
      const RowIndex firstRow = position - spilled.startOf(block);
      groups.clear();
      for (; position < std::min(spilled.startOf(block + 1), cuts.back()); ++position) {
        piece += cuts[piece + 1] == position;
        groups.push_back(piece);
      }
      pieces->add(argumentsIn(block, firstRow), groups);
    }
    merge(*pieces, tree);
    return pieces;
  }

  // Plans to merge the leaves from `begin` up to `end` of the tree of blocks into group `to`.
  void planNodes(std::size_t begin, std::size_t end, RowIndex to) {
    for (; begin < end; begin /= 2, end /= 2) {
      if (begin % 2 == 1) plan(static_cast<RowIndex>(begin++), to);
      if (end % 2 == 1) plan(static_cast<RowIndex>(--end), to);
    }
  }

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
        call_.isDistinct ? makeDistinctAccumulator(distinct, rows_.context)
                         : call_.aggregate.makeAccumulator();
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
  const bool isFromStart = call.start.edge == FrameEdge::PartitionStart;
  const bool isWhole = isFromStart && call.end.edge == FrameEdge::PartitionEnd;
  if (rows.spilled)
    return isWhole ? aggregator.overSpilledPartition(out) : aggregator.overSpilledFrames(out);
  if (!isFromStart) return aggregator.overAnyFrames(out);
  isWhole ? aggregator.overPartitions(out) : aggregator.overRunningFrames(out);
}

}  // namespace bennu
