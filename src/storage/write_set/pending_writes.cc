#include "storage/write_set/pending_writes.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <ranges>
#include <string>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "storage/codec/row_value.h"
#include "storage/write_set/upsert_rule.h"

namespace bennu {
namespace {

constexpr std::size_t maxKeptRows = 4096;

// Writes all the rows of `view` as one run of `file`.
SpilledRun writeRun(const PendingView& view, const std::shared_ptr<SortedFile>& file,
                    std::uint32_t number, PendingWrites::Resolver resolve) {
  SpilledRun run{file};
  appendBigEndian(run.prefix, number, sizeof number);
  std::string key;
  std::string record;
  std::string scratch;
  PendingCursor cursor(view, Direction::Forward);
  for (const PendingRow* next = cursor.start(); next; next = cursor.step()) {
    PendingRow row = *next;
    if (row.precondition == Precondition::Replayed && !resolve(row, scratch)) continue;
    encodePendingRow(row, record);
    file->add(key.assign(run.prefix).append(row.key), record);
    ++run.rows;
  }
  return run;
}

}  // namespace

std::size_t PendingWrites::bytesHeld() const {
  std::size_t rows = log_.capacity();
  for (const auto& run : state_.runs_) rows += run->size();
  return bytes_->bytesHeld() + rows * sizeof(PendingRow);
}

void PendingWrites::markAt(std::size_t depth, std::uint64_t tag) {
  if (depth > (marks_.empty() ? 0 : marks_.back().depth))
    marks_.push_back({depth, tag, log_.size(), bytes_->mark()});
}

std::optional<std::uint64_t> PendingWrites::rollBackTo(std::size_t depth) {
  const auto mark = std::ranges::lower_bound(marks_, depth, {}, &Mark::depth);
  if (mark == marks_.end()) return std::nullopt;
  if (mark->state) {
    // The bytes stay, because a view that a query still holds may point to them.
    state_ = std::move(*mark->state);
    truncateLog(0, bytes_->mark());
  } else {
    truncateLog(mark->logSize, mark->bytes);
  }
  const std::uint64_t tag = mark->tag;
  marks_.erase(mark, marks_.end());
  return tag;
}

void PendingWrites::release(std::size_t depth) noexcept {
  auto mark = std::ranges::lower_bound(marks_, depth, {}, &Mark::depth);
  if (mark == marks_.end()) return;
  // If the enclosing savepoint has no writes of its own, these are its first.
  if ((mark == marks_.begin() ? 0 : std::prev(mark)->depth) < depth - 1)
    (mark++)->depth = depth - 1;
  marks_.erase(mark, marks_.end());
}

void PendingWrites::truncateLog(std::size_t size, Arena::Mark mark) {
  const bool shrinks = log_.size() > 2 * size + maxKeptRows;
  log_.resize(size);
  if (shrinks) log_.shrink_to_fit();
  bytes_->rewind(mark);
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
    // The older row may have been read from a file, so its fingerprint is copied.
    if (newer.precondition == Precondition::Unchanged)
      newer.basis = bytes_->copy({older.basis, sizeof(Fingerprint)}).data();
    return;
  }
  const UpsertStep step =
      isReplayed(newer) ? UpsertStep::at(newer.basis) : UpsertStep{.offered = newer.value};
  const char* earlier =
      isReplayed(older)
          ? older.basis
          : UpsertStep{.read = step.read, .offered = bytes_->copy(older.value)}.keepIn(*bytes_);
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

void PendingWrites::sortAndCombine(PendingRun& rows) {
  if (rows.size() < 2) return;
  if (!std::ranges::is_sorted(rows, {}, &PendingRow::key))
    std::ranges::stable_sort(rows, {}, &PendingRow::key);
  std::size_t last = 0;
  for (std::size_t next = 1; next < rows.size(); ++next) {
    if (rows[next].key == rows[last].key) {
      rows[last] = combine(rows[last], rows[next]);
    } else {
      rows[++last] = rows[next];
    }
  }
  rows.resize(last + 1);
}

void PendingWrites::mergeLastRuns(PendingView& state) {
  auto& runs = state.runs_;
  const PendingRun& newer = *runs.back();
  const PendingRun& older = *runs[runs.size() - 2];
  PendingRun merged;
  merged.reserve(newer.size() + older.size());
  // When both runs have a key, set_union takes the row from its first argument, the newer run.
  std::ranges::set_union(newer, older, std::back_inserter(merged), {}, &PendingRow::key,
                         &PendingRow::key);
  runs[runs.size() - 2] = std::make_shared<const PendingRun>(std::move(merged));
  runs.pop_back();
}

void PendingWrites::addRun(PendingView& state, PendingRun rows) {
  if (rows.empty()) return;
  sortAndCombine(rows);
  std::string scratch;
  for (std::size_t i = 0; i < rows.size() && !state.empty(); ++i) {
    if (const std::optional<PendingRow> older = state.find(rows[i].key, scratch))
      rows[i] = combine(*older, rows[i]);
  }
  auto& runs = state.runs_;
  runs.push_back(std::make_shared<const PendingRun>(std::move(rows)));
  state.bytes_ = bytes_;
  while (runs.size() > 1 && runs.back()->size() * 2 >= runs[runs.size() - 2]->size())
    mergeLastRuns(state);
}

// The log is cut at each mark, so that no run mixes rows from before and after a savepoint. Nothing
// changes until the end, because reading a spilled run can fail.
void PendingWrites::freezeLog() {
  const auto unfrozen =
      std::ranges::partition_point(marks_, [](const Mark& mark) { return mark.state.has_value(); });
  PendingView state = state_;
  std::vector<PendingView> marked;
  auto done = log_.begin();
  for (const Mark& mark : std::ranges::subrange(unfrozen, marks_.end())) {
    const auto end = log_.begin() + static_cast<std::ptrdiff_t>(mark.logSize);
    addRun(state, {std::exchange(done, end), end});
    marked.push_back(state);
  }
  addRun(state, {done, log_.end()});

  for (std::size_t i = 0; i < marked.size(); ++i)
    unfrozen[static_cast<std::ptrdiff_t>(i)].state = std::move(marked[i]);
  state_ = std::move(state);
  truncateLog(0, bytes_->mark());
}

PendingView PendingWrites::view() {
  if (!log_.empty()) freezeLog();
  return state_;
}

std::span<const PendingRow> PendingWrites::sorted() {
  if (state_.empty()) {
    sortAndCombine(log_);
    return log_;
  }
  addRun(state_, std::exchange(log_, {}));
  while (state_.runs_.size() > 1) mergeLastRuns(state_);
  return *state_.runs_.front();
}

void PendingWrites::mergeLastFiles(PendingView& state, const std::filesystem::path& directory) {
  constexpr std::size_t fanIn = 4;
  std::vector<SpilledRun>& runs = state.spilled_;
  while (runs.size() >= fanIn) {
    PendingView last;
    last.spilled_.assign(runs.end() - fanIn, runs.end());
    std::size_t rows = 0;
    for (const SpilledRun& run : last.spilled_) rows += run.rows;
    if (last.spilled_.front().rows > rows / 2) return;
    const auto file = std::make_shared<SortedFile>(directory, rows);
    SpilledRun merged = writeRun(last, file, 0, [](PendingRow&, std::string&) { return true; });
    file->finish();
    runs.resize(runs.size() - fanIn);
    runs.push_back(std::move(merged));
  }
}

void PendingWrites::spill(const std::filesystem::path& directory, Resolver resolve) {
  freezeLog();
  // The states of the savepoints share most of their runs, so each of those is written only once.
  std::map<std::shared_ptr<const PendingRun>, SpilledRun> spilledForms;
  for (const Mark& mark : marks_) {
    for (const auto& run : mark.state->runs_) spilledForms[run];
  }
  std::size_t rows = 0;
  for (const auto& [run, spilled] : spilledForms) rows += run->size();
  for (const auto& run : state_.runs_) rows += run->size();

  PendingView state;
  state.spilled_ = state_.spilled_;
  if (rows > 0) {
    const auto file = std::make_shared<SortedFile>(directory, rows);
    std::uint32_t number = 0;
    PendingView part;
    for (auto& [run, spilled] : spilledForms) {
      part.runs_ = {run};
      spilled = writeRun(part, file, number++, resolve);
    }
    part.runs_ = state_.runs_;
    if (!part.empty()) state.spilled_.push_back(writeRun(part, file, number, resolve));
    file->finish();
    mergeLastFiles(state, directory);
  }

  for (Mark& mark : marks_) {
    for (const auto& run : std::exchange(mark.state->runs_, {}))
      mark.state->spilled_.push_back(spilledForms.at(run));
    mark.state->bytes_ = nullptr;
  }
  state_ = std::move(state);
  bytes_ = std::make_shared<Arena>();
}

void PendingWrites::clear() {
  marks_.clear();
  state_ = {};
  log_.clear();
  if (log_.capacity() > maxKeptRows) log_.shrink_to_fit();
  if (bytes_.use_count() == 1) {
    bytes_->clear();
  } else {
    bytes_ = std::make_shared<Arena>();
  }
}

}  // namespace bennu
