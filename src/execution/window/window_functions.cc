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
  int64_t denseRank = 0;
  for (RowIndex row = 0; row < rows.size(); ++row) {
    const RowSpan& partition = rows.partitions[row];
    const RowSpan& peers = rows.peers[row];
    denseRank = (row == partition.begin ? 0 : denseRank) + (row == peers.begin);
    const RowIndex before = peers.begin - partition.begin;
    switch (call.kind) {
      case RowNumber: out.set<int64_t>(row, row - partition.begin + 1); break;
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
          out.set(row, tileOf(row - partition.begin, partition.size(),
                              positiveCount(*tiles, row, call)));
        }
    }
  }
}

template <typename T>
void copyValue(const VectorBuffer& from, std::size_t source, VectorBuffer& out, RowIndex row) {
  out.data<T>()[row] = from.data<T>()[source];
  if (from.isNull(source)) out.setNull(row);
}

template <typename T>
void computeShifted(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  const VectorBuffer& values = rows.column(call.arguments[0]);
  const VectorBuffer& distances = rows.column(call.arguments[1]);
  const VectorBuffer& defaults = rows.column(call.arguments[2]);
  for (RowIndex row = 0; row < rows.size(); ++row) {
    const int64_t distance =
        std::clamp(distances.data<int64_t>()[row], -int64_t{rows.size()}, int64_t{rows.size()});
    const int64_t source = call.kind == Lag ? row - distance : row + distance;
    const bool isThere = std::cmp_greater_equal(source, rows.partitions[row].begin) &&
                         std::cmp_less(source, rows.partitions[row].end);
    copyValue<T>(isThere ? values : defaults, isThere ? source : row, out, row);
    if (distances.isNull(row)) out.setNull(row);
  }
}

template <typename T>
void computeFromFrame(const WindowCall& call, const WindowRows& rows, VectorBuffer& out) {
  const VectorBuffer& values = rows.column(call.arguments[0]);
  const VectorBuffer* counts = call.kind == NthValue ? &rows.column(call.arguments[1]) : nullptr;
  const std::vector<RowSpan> frames = framesOf(call, rows);
  for (RowIndex row = 0; row < rows.size(); ++row) {
    int64_t position = call.kind == LastValue ? frames[row].size() : 1;
    if (counts) position = counts->isNull(row) ? 0 : positiveCount(*counts, row, call);
    if (position < 1 || std::cmp_greater(position, frames[row].size())) {
      out.setNull(row);
    } else {
      copyValue<T>(values, frames[row].begin + position - 1, out, row);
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
