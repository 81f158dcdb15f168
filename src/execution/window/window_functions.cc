// The window functions that are not aggregates: ranks, and values taken from other rows.
#include <utility>

#include "execution/window/window_rows.h"

namespace bennu {
namespace {

using enum WindowKind;
using std::int64_t;

int64_t positiveCount(const VectorBuffer& counts, RowIndex row, const WindowCall& call) {
  const int64_t count = counts.data<int64_t>()[row];
  if (count < 1)
    fail(ErrorCode::ArgumentOutOfRange, "{} counts from 1, so {} is too small.", call.name, count);
  return count;
}

// Returns the NTILE bucket of the row at `position`. If the rows do not divide evenly, the first
// buckets have one row more than the others.
int64_t tileOf(int64_t position, int64_t rows, int64_t tiles) {
  const int64_t small = rows / tiles;
  const int64_t inLargeTiles = rows % tiles * (small + 1);
  return 1 + (position < inLargeTiles ? position / (small + 1)
                                      : rows % tiles + (position - inLargeTiles) / small);
}

void computeRanks(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  const VectorBuffer* tiles = call.kind == Ntile ? &rows.column(call.arguments[0]) : nullptr;
  int64_t denseRank = rows.peerGroupsBefore;
  for (RowIndex row = 0; row < rows.size(); ++row) {
    const RowSpan& partition = rows.partitions[row];
    const RowSpan& peers = rows.peers[row];
    const RowIndex position = rows.first + row;
    denseRank = (position == partition.begin ? 0 : denseRank) + (position == peers.begin);
    const RowIndex before = peers.begin - partition.begin;
    switch (call.kind) {
      case RowNumber: out.set<int64_t>(row, position - partition.begin + 1); break;
      case Rank: out.set<int64_t>(row, before + 1); break;
      case DenseRank: out.set(row, denseRank); break;
      case PercentRank: out.set(row, before / std::max(partition.size() - 1.0, 1.0)); break;
      case CumeDist:
        out.set(row, static_cast<double>(before + peers.size()) / partition.size());
        break;
      default:
        if (!tiles || tiles->isNull(row)) {
          out.setNull(row);
        } else {
          out.set(row, tileOf(position - partition.begin, partition.size(),
                              positiveCount(*tiles, row, call)));
        }
    }
  }
}

// Copies values from any position of the partition to the result.
template <typename T>
class ValueCopier {
 public:
  ValueCopier(const WindowRows& rows, SlotId slot, VectorBuffer& out)
      : values_(rows, slot), borrows_(!rows.spilled), out_(out) {}

  void copy(RowIndex position, RowIndex row) {
    const T* value = values_.at(position);
    if (!value) return out_.setNull(row);
    if (borrows_) {
      out_.data<T>()[row] = *value;
    } else if (lastPosition_ == position) {
      out_.data<T>()[row] = last_;
    } else {
      out_.set(row, *value);
      last_ = out_.data<T>()[row];
      lastPosition_ = position;
    }
  }

 private:
  PartitionColumn<T> values_;
  bool borrows_;
  VectorBuffer& out_;
  // Many rows often take the same value, whose bytes are then copied only once.
  std::optional<RowIndex> lastPosition_;
  T last_{};
};

template <typename T>
void computeShifted(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  ValueCopier<T> values(rows, call.arguments[0], out);
  const VectorBuffer& distances = rows.column(call.arguments[1]);
  ValueCopier<T> defaults(rows, call.arguments[2], out);
  for (RowIndex row = 0; row < rows.size(); ++row) {
    const int64_t distance =
        std::clamp<int64_t>(distances.data<int64_t>()[row], -INT32_MAX, INT32_MAX);
    const RowIndex position = rows.first + row;
    const int64_t source = call.kind == Lag ? position - distance : position + distance;
    const bool isThere = std::cmp_greater_equal(source, rows.partitions[row].begin) &&
                         std::cmp_less(source, rows.partitions[row].end);
    isThere ? values.copy(static_cast<RowIndex>(source), row) : defaults.copy(position, row);
    if (distances.isNull(row)) out.setNull(row);
  }
}

template <typename T>
void computeFromFrame(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  ValueCopier<T> values(rows, call.arguments[0], out);
  const VectorBuffer* counts = call.kind == NthValue ? &rows.column(call.arguments[1]) : nullptr;
  const std::vector<RowSpan> frames = framesOf(call, rows);
  for (RowIndex row = 0; row < rows.size(); ++row) {
    int64_t position = call.kind == LastValue ? frames[row].size() : 1;
    if (counts) position = counts->isNull(row) ? 0 : positiveCount(*counts, row, call);
    if (position < 1 || std::cmp_greater(position, frames[row].size())) {
      out.setNull(row);
    } else {
      values.copy(static_cast<RowIndex>(frames[row].begin + position - 1), row);
    }
  }
}

}  // namespace

void computeWindowFunction(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  out.reset(rows.size());
  if (call.kind <= Ntile) return computeRanks(call, rows, out);
  withPhysical(out.physical(), [&]<typename T>() {
    call.kind <= Lead ? computeShifted<T>(call, rows, out) : computeFromFrame<T>(call, rows, out);
  });
}

}  // namespace bennu
