#pragma once

#include <span>
#include <vector>

#include "execution/join/join_table.h"

namespace bennu {

// Produces a join's rows from batches of its probe side, without copying any value. Each thread
// needs its own JoinProbe.
//
// It works in rounds. Each probe row that has not reached the end of its chain contributes its next
// candidates, and all those candidates are tested together.
class JoinProbe {
 public:
  JoinProbe(const plan::Join& join, std::span<const Slot> output, const RunValues& run);

  // Starts probing `table` with `rows`. The arguments must stay valid until next() returns null. If
  // the build side is split over several tables, `isMatched` carries a flag for each probe row from
  // one table to the next, and unpaired probe rows are emitted only for the last table.
  void start(JoinTable& table, const Batch& rows, std::span<std::uint8_t> isMatched = {},
             bool isLastTable = true);
  // Starts emitting the unpaired rows of the build side. Requires that all probing has ended.
  void startTail(JoinTable& table);
  void stop() { stage_ = Stage::Done; }

  // Returns the next batch, which may be empty, or null when there are no more rows.
  const Batch* next();

 private:
  enum class Stage : std::uint8_t { Matching, ProbeRows, Tail, Done };

  void collectCandidates();
  void collectSoleMatches();
  void dropOtherKeys();
  void dropFailingPairs();
  void recordMatches();
  // Keeps only the candidate pairs at the positions in `places`.
  void keepPairs(Selection places);
  // Fills the columns of `all_` at `positions` with the first `count` pairs.
  void fillPairColumns(std::span<const std::size_t> positions, std::size_t count);
  const Batch* emit(std::size_t count);
  const Batch* emitProbeRows();
  const Batch* emitTail();

  const plan::Join& join_;
  std::size_t probeWidth_;
  std::unique_ptr<Evaluator> probeCondition_;
  std::unique_ptr<Evaluator> condition_;
  // These are positions in all_, which has the probe side's columns, then the build side's columns,
  // and then the mark.
  std::vector<std::size_t> conditionPositions_;
  std::vector<std::size_t> outputPositions_;

  Stage stage_ = Stage::Done;
  JoinTable* table_ = nullptr;
  const Batch* rows_ = nullptr;
  bool isLastTable_ = true;
  std::span<std::uint8_t> isMatched_;
  std::vector<std::uint8_t> ownFlags_;
  RowIndex nextTailRow_ = 0;

  std::vector<RowIndex> active_;
  std::vector<RowIndex> positions_;  // The position of each probe row in its chain.
  std::vector<std::uint64_t> tags_;
  std::vector<RowIndex> probeRows_;
  std::vector<RowIndex> buildRows_;
  std::size_t pairs_ = 0;
  std::vector<RowIndex> kept_;
  std::vector<std::int64_t> marks_;

  RowBuffer nullRow_;
  std::vector<std::vector<RowIndex>> indexes_;
  Batch all_;
  Batch output_;
};

}  // namespace bennu
