#include "storage/write_set/pending_writes.h"

#include <algorithm>
#include <iterator>
#include <string>

#include "storage/codec/row_value.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {
namespace {

constexpr std::size_t maxKeptRows = 4096;

}  // namespace

std::size_t PendingWrites::bytesHeld() const {
  std::size_t rows = log_.capacity();
  for (const auto& run : runs_) rows += run->size();
  return bytes_->bytesHeld() + rows * sizeof(PendingRow);
}

void PendingWrites::rollBackTo(const Savepoint& savepoint) {
  const bool shrinks = log_.size() > 2 * savepoint.rows + maxKeptRows;
  log_.resize(savepoint.rows);
  if (shrinks) log_.shrink_to_fit();
  bytes_->rewind(savepoint.bytes);
}

// Sets the precondition and basis of `newer` so that they cover both writes to the key.
void PendingWrites::combineBases(const PendingRow& older, PendingRow& newer) {
  const auto isPlain = [](const PendingRow& row) {
    return row.kind == WriteKind::Upsert && row.precondition == Precondition::None;
  };
  const auto isReplayed = [](const PendingRow& row) {
    return row.precondition == Precondition::Replayed;
  };
  if (isPlain(older) && !isReplayed(newer)) return;
  if (!isPlain(older) && !(isReplayed(older) && (isReplayed(newer) || isPlain(newer)))) {
    // Later statements have relied on what the older write read or wrote, so that must not change.
    newer.precondition = isReplayed(older) ? Precondition::Unchanged : older.precondition;
    newer.basis = older.basis;
    return;
  }
  const UpsertStep step =
      isReplayed(newer) ? UpsertStep::at(newer.basis) : UpsertStep{.offered = newer.value};
  const char* earlier = isReplayed(older)
                            ? older.basis
                            : UpsertStep{.read = step.read, .offered = older.value}.keepIn(*bytes_);
  newer.precondition = Precondition::Replayed;
  newer.basis = step.following(earlier, *bytes_);
}

// Returns one row that has the effect of `older` followed by `newer`.
PendingRow PendingWrites::combine(const PendingRow& older, PendingRow newer) {
  combineBases(older, newer);
  if (newer.kind != WriteKind::Upsert) return newer;
  if (older.kind != WriteKind::Upsert) newer.kind = WriteKind::Replace;
  if (older.kind == WriteKind::Delete) return newer;
  std::string merged(newer.value, 0, writeTimeSize);
  appendMergedFields(merged, fieldsOf(older.value), fieldsOf(newer.value));
  if (merged != newer.value) newer.value = bytes_->copy(merged);
  return newer;
}

void PendingWrites::sortLog() {
  if (log_.size() < 2) return;
  if (!std::ranges::is_sorted(log_, {}, &PendingRow::key)) {
    std::ranges::stable_sort(log_, {}, &PendingRow::key);
  }
  std::size_t last = 0;
  for (std::size_t next = 1; next < log_.size(); ++next) {
    if (log_[next].key == log_[last].key) {
      log_[last] = combine(log_[last], log_[next]);
    } else {
      log_[++last] = log_[next];
    }
  }
  log_.resize(last + 1);
}

void PendingWrites::mergeLastRuns() {
  const PendingRun& newer = *runs_.back();
  const PendingRun& older = *runs_[runs_.size() - 2];
  PendingRun merged;
  merged.reserve(newer.size() + older.size());
  // When both runs have a key, set_union takes the row from its first argument, the newer run.
  std::ranges::set_union(newer, older, std::back_inserter(merged), {}, &PendingRow::key,
                         &PendingRow::key);
  runs_[runs_.size() - 2] = std::make_shared<const PendingRun>(std::move(merged));
  runs_.pop_back();
}

PendingView PendingWrites::view() {
  if (!log_.empty()) {
    sortLog();
    const PendingView earlier(runs_, nullptr);
    for (PendingRow& row : log_) {
      if (const PendingRow* older = earlier.find(row.key)) row = combine(*older, row);
    }
    runs_.push_back(std::make_shared<const PendingRun>(std::move(log_)));
    log_.clear();
    while (runs_.size() > 1 && runs_.back()->size() * 2 >= runs_[runs_.size() - 2]->size()) {
      mergeLastRuns();
    }
  }
  return {runs_, bytes_};
}

std::span<const PendingRow> PendingWrites::sorted() {
  if (runs_.empty()) {
    sortLog();
    return log_;
  }
  (void)view();
  while (runs_.size() > 1) mergeLastRuns();
  return *runs_.front();
}

void PendingWrites::clear() {
  runs_.clear();
  log_.clear();
  if (log_.capacity() > maxKeptRows) log_.shrink_to_fit();
  if (bytes_.use_count() == 1) {
    bytes_->clear();
  } else {
    bytes_ = std::make_shared<Arena>();
  }
}

}  // namespace bennu
