#pragma once

#include <span>
#include <vector>

#include "execution/join/join_table.h"

namespace bennu {

// Makes a join's rows from batches of its probe side, for one thread. It copies no value.
//
// It works in rounds: each row that has not reached the end of its chain offers its next
// candidates, and those are tested together.
class JoinProbe {
 public:
  JoinProbe(const plan::Join& join, std::span<const Slot> output, const RunValues& run);

  // The arguments must last until next() gives null. Where the build side is in several tables,
  // `isMatched` carries a flag for each row from one to the next, and only the last gives rows
  // alone.
  void start(JoinTable& table, const Batch& rows, std::span<std::uint8_t> isMatched = {},
             bool isLastTable = true);
  // For the rows that the table gives alone, once all probing has ended.
  void startTail(JoinTable& table);
  void stop() { stage_ = Stage::Done; }

  // It may be empty. Null when there is no more to give.
  const Batch* next();

 private:
  enum class Stage : std::uint8_t { Matching, ProbeRows, Tail, Done };

  void collectCandidates();
  void dropOtherKeys();
  void dropFailingPairs();
  void recordMatches();
  // Keeps the candidates at these places.
  void keepPairs(Selection places);
  // Fills the columns of `all_` at these positions, for the first `count` pairs.
  void showPairs(std::span<const std::size_t> positions, std::size_t count);
  const Batch* emit(std::size_t count);
  const Batch* emitProbeRows();
  const Batch* emitTail();

  const plan::Join& join_;
  std::size_t probeWidth_;
  std::unique_ptr<Evaluator> probeCondition_;
  std::unique_ptr<Evaluator> condition_;
  // Among the columns of the probe side, those of the build side, and the mark.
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
  std::vector<RowIndex> positions_;  // In its chain, for each row.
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
