#include "execution/join/join_probe.h"

#include <algorithm>
#include <cstring>

#include "base/types/vector_loops.h"
#include "execution/pipeline/steps.h"

namespace bennu {
namespace {

using plan::JoinRows;

bool isEmitted(JoinRows rows, bool isMatched) {
  return rows == JoinRows::Marked || isMatched == (rows == JoinRows::Matched);
}

template <typename T>
void growTo(std::vector<T>& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

}  // namespace

JoinProbe::JoinProbe(const plan::Join& join, std::span<const Slot> output, const RunValues& run)
    : join_(join),
      probeWidth_(join.probe->output.size()),
      nullRow_(typesOf(join.probe->output)),
      indexes_(probeWidth_) {
  std::vector<SlotId> slots;
  for (const plan::Node* side : {join.probe.get(), join.build.get()}) {
    for (const Slot& slot : side->output) slots.push_back(slot.id);
  }
  slots.push_back(join.mark);
  const SlotLayout layout(slots);
  all_.columns.resize(slots.size());
  nullRow_.append(std::vector<Value>(probeWidth_));

  for (const Slot& slot : output) outputPositions_.push_back(layout.positionOf(slot.id));
  if (join.probeCondition) probeCondition_ = Evaluator::compile(join.probeCondition, layout, run);
  if (!join.condition) return;
  condition_ = Evaluator::compile(join.condition, layout, run);
  forEachColumn(*join.condition, [&](const expr::Column& column) {
    conditionPositions_.push_back(layout.positionOf(column.slot));
  });
}

void JoinProbe::start(JoinTable& table, const Batch& rows, std::span<std::uint8_t> isMatched,
                      bool isLastTable) {
  table_ = &table;
  rows_ = &rows;
  isLastTable_ = isLastTable;
  stage_ = rows.size > 0 ? Stage::Matching : Stage::Done;
  if (rows.size == 0) return;
  if (isMatched.empty()) ownFlags_.assign(rows.size, 0);
  isMatched_ = isMatched.empty() ? ownFlags_ : isMatched;

  growTo(positions_, rows.size);
  growTo(tags_, rows.size);
  table.findChains(std::span(rows.columns).first(join_.keys.size()),
                   std::span(positions_).first(rows.size), tags_);
  RowFlags hasChain;
  flagWhere(rows.size, hasChain.data(), [position = positions_.data()](std::size_t row) {
    return position[row] != JoinTable::none;
  });
  active_.resize(rows.size);
  const Selection found = keepFlagged(allRows(rows.size), hasChain.data(), active_.data());
  if (found.data() != active_.data()) std::ranges::copy(found, active_.begin());
  active_.resize(found.size());
  if (!probeCondition_ || active_.empty()) return;
  const Selection passing = probeCondition_->filter(rows, active_);
  active_ = std::vector(passing.begin(), passing.end());
}

void JoinProbe::startTail(JoinTable& table) {
  table_ = &table;
  nextTailRow_ = 0;
  stage_ = join_.buildRows == JoinRows::None ? Stage::Done : Stage::Tail;
}

const Batch* JoinProbe::next() {
  if (stage_ == Stage::Matching && !active_.empty()) {
    collectCandidates();
    if (!table_->isExact()) dropOtherKeys();
    if (condition_ && pairs_ > 0) dropFailingPairs();
    if (join_.probeRows != JoinRows::None || join_.buildRows != JoinRows::None) recordMatches();
    return emit(join_.emitsPairs ? pairs_ : 0);
  }
  if (stage_ == Stage::Matching && isLastTable_ && join_.probeRows != JoinRows::None)
    return emitProbeRows();
  if (stage_ == Stage::Tail && nextTailRow_ < table_->size()) return emitTail();
  stage_ = Stage::Done;
  return nullptr;
}

// If every chain is a single row with the right key, the active rows are the pairs.
void JoinProbe::collectSoleMatches() {
  pairs_ = active_.size();
  growTo(buildRows_, pairs_);
  gatherValues(positions_.data(), active_, buildRows_.data());
  probeRows_.swap(active_);
  active_.clear();
}

void JoinProbe::collectCandidates() {
  if (table_->isExact() && !table_->hasLongChains()) return collectSoleMatches();
  const bool needsOneMatch = !join_.emitsPairs && join_.buildRows == JoinRows::None && !condition_;
  const std::size_t quota =
      needsOneMatch ? 1 : std::min(batchRows / active_.size(), table_->size());
  growTo(probeRows_, quota * active_.size());
  growTo(buildRows_, quota * active_.size());

  const JoinTable& table = *table_;
  const bool isExact = table.isExact();
  std::size_t pairs = 0;
  std::size_t stillActive = 0;
  for (const RowIndex row : active_) {
    RowIndex place = positions_[row];
    for (const std::size_t end = pairs + quota; place != JoinTable::none && pairs < end;
         place = table.after(place)) {
      probeRows_[pairs] = row;
      buildRows_[pairs] = place;
      pairs += isExact || table.hasTag(place, tags_[row]);
    }
    positions_[row] = place;
    active_[stillActive] = row;
    stillActive += place != JoinTable::none;
  }
  active_.resize(stillActive);
  pairs_ = pairs;
}

void JoinProbe::keepPairs(Selection places) {
  for (std::size_t i = 0; places.size() < pairs_ && i < places.size(); ++i) {
    probeRows_[i] = probeRows_[places[i]];
    buildRows_[i] = buildRows_[places[i]];
  }
  pairs_ = places.size();
}

void JoinProbe::dropOtherKeys() {
  growTo(kept_, pairs_);
  for (std::size_t key = 0; key < join_.keys.size(); ++key) {
    const Vector probe = rows_->columns[key];
    const Vector build = table_->column(key, buildRows_.data());
    std::size_t count = 0;
    withPhysical(build.physical, [&]<typename T>() {
      for (RowIndex pair = 0; pair < pairs_; ++pair) {
        const bool isNull = build.isNull(pair);
        kept_[count] = pair;
        count += isNull == probe.isNull(probeRows_[pair]) &&
                 (isNull || isEqual(probe.at<T>(probeRows_[pair]), build.at<T>(pair)));
      }
    });
    keepPairs({kept_.data(), count});
  }
}

void JoinProbe::dropFailingPairs() {
  fillPairColumns(conditionPositions_, pairs_);
  keepPairs(condition_->filter(all_, allRows(pairs_)));
}

void JoinProbe::recordMatches() {
  // If keys alone decide a match, the probe row that marks the first of several equal build rows
  // goes on to mark them all, so other probe rows can stop early.
  const bool leavesToOthers = !join_.emitsPairs && !condition_;
  for (std::size_t pair = 0; pair < pairs_; ++pair) {
    const bool isFirstMatch = std::exchange(isMatched_[probeRows_[pair]], 1) == 0;
    if (join_.buildRows == JoinRows::None) continue;
    if (table_->markMatched(buildRows_[pair]) && isFirstMatch && leavesToOthers)
      positions_[probeRows_[pair]] = JoinTable::none;
  }
  if (join_.emitsPairs) return;
  std::erase_if(active_, [&](RowIndex row) {
    return join_.buildRows == JoinRows::None ? isMatched_[row] != 0
                                             : positions_[row] == JoinTable::none;
  });
}

void JoinProbe::fillPairColumns(std::span<const std::size_t> positions, std::size_t count) {
  Selection rows(probeRows_.data(), count);
  if (stage_ != Stage::Tail &&
      std::memcmp(rows.data(), identityIndexes.data(), rows.size_bytes()) == 0)
    rows = allRows(count);
  for (const std::size_t position : positions) {
    Vector& column = all_.columns[position];
    if (position + 1 == all_.columns.size()) {
      column = {.values = marks_.data()};
    } else if (position >= probeWidth_) {
      column = table_->column(position - probeWidth_, buildRows_.data());
    } else {
      column = stage_ == Stage::Tail ? nullRow_.column(position).constantView()
                                     : rows_->columns[position].select(rows, indexes_[position]);
    }
  }
  all_.size = count;
}

const Batch* JoinProbe::emit(std::size_t count) {
  output_.size = count;
  if (count == 0) return &output_;
  fillPairColumns(outputPositions_, count);
  output_.columns.clear();
  for (const std::size_t position : outputPositions_)
    output_.columns.push_back(all_.columns[position]);
  return &output_;
}

const Batch* JoinProbe::emitProbeRows() {
  stage_ = Stage::ProbeRows;
  growTo(probeRows_, rows_->size);
  growTo(buildRows_, rows_->size);
  marks_.assign(isMatched_.begin(), isMatched_.end());
  std::size_t count = 0;
  for (RowIndex row = 0; row < rows_->size; ++row) {
    probeRows_[count] = row;
    count += isEmitted(join_.probeRows, isMatched_[row] != 0);
  }
  std::fill_n(buildRows_.begin(), count, static_cast<RowIndex>(table_->size()));
  return emit(count);
}

const Batch* JoinProbe::emitTail() {
  const std::size_t end = std::min(nextTailRow_ + batchRows, table_->size());
  growTo(probeRows_, end - nextTailRow_);
  growTo(buildRows_, end - nextTailRow_);
  growTo(marks_, end - nextTailRow_);
  std::size_t count = 0;
  for (; nextTailRow_ < end; ++nextTailRow_) {
    buildRows_[count] = nextTailRow_;
    marks_[count] = table_->isMatched(nextTailRow_);
    count += isEmitted(join_.buildRows, table_->isMatched(nextTailRow_));
  }
  return emit(count);
}

}  // namespace bennu
