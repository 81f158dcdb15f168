#include "storage/write_set/pending_rows.h"

#include <algorithm>
#include <ranges>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "storage/codec/row_value.h"

namespace bennu {
namespace {

std::size_t countBelow(std::span<const PendingRow> rows, std::string_view bound) {
  return std::ranges::lower_bound(rows, bound, {}, &PendingRow::key) - rows.begin();
}

}  // namespace

void encodePendingRow(const PendingRow& row, std::string& record) {
  record.assign({static_cast<char>(row.kind), static_cast<char>(row.precondition)});
  if (row.precondition == Precondition::Unchanged) record.append(row.basis, sizeof(Fingerprint));
  record.append(row.value);
}

PendingRow decodePendingRow(std::string_view key, std::string_view record) {
  PendingRow row{.key = key};
  row.kind = takeLittleEndian<WriteKind>(record);
  row.precondition = takeLittleEndian<Precondition>(record);
  if (row.precondition == Precondition::Unchanged)
    row.basis = takeBytes(record, sizeof(Fingerprint)).data();
  row.value = record;
  return row;
}

std::optional<PendingRow> PendingView::find(std::string_view key, std::string& scratch) const {
  for (const auto& run : std::views::reverse(runs_)) {
    // Keys often arrive in ascending order, and are then above every run.
    if (run->back().key < key) continue;
    if (const PendingRow& row = (*run)[countBelow(*run, key)]; row.key == key) return row;
  }
  std::string prefixed;
  for (const SpilledRun& run : std::views::reverse(spilled_)) {
    if (const auto record = run.file->find(prefixed.assign(run.prefix).append(key), scratch))
      return decodePendingRow(key, *record);
  }
  return std::nullopt;
}

void PendingCursor::FilePosition::seek(std::string_view bound, Direction direction) {
  arrive(direction == Direction::Forward ? cursor.seek(bound) : cursor.seekBefore(bound));
}

void PendingCursor::FilePosition::arrive(bool hasEntry) {
  row.reset();
  if (hasEntry && span.contains(cursor.key()))
    row = decodePendingRow(cursor.key().substr(run->prefix.size()), cursor.value());
}

const PendingRow* PendingCursor::start(const KeySpan& span) {
  remaining_.clear();
  for (const auto& run : view_.runs_) {
    const auto below = std::span(*run).first(countBelow(*run, span.high));
    remaining_.push_back(below.subspan(countBelow(below, span.low)));
  }
  if (files_.empty()) {
    for (const SpilledRun& run : view_.spilled_)
      files_.push_back({&run, SortedFile::Cursor(*run.file)});
  }
  for (FilePosition& file : files_) {
    file.span = span.under(file.run->prefix);
    file.seek(direction_ == Direction::Forward ? file.span.low : file.span.high, direction_);
  }
  return findCurrent();
}

const PendingRow* PendingCursor::skipTo(std::string_view bound) {
  const bool isForward = direction_ == Direction::Forward;
  for (std::span<const PendingRow>& rows : remaining_) {
    const std::size_t below = countBelow(rows, bound);
    rows = isForward ? rows.subspan(below) : rows.first(below);
  }
  for (FilePosition& file : files_) {
    if (file.row && (file.row->key < bound) == isForward)
      file.seek(file.run->prefix + std::string(bound), direction_);
  }
  return findCurrent();
}

const PendingRow* PendingCursor::step() {
  const bool isForward = direction_ == Direction::Forward;
  // Moving in a file invalidates the row that was read from it.
  const std::string_view left =
      files_.empty() ? current_->key : std::string_view(leftKey_.assign(current_->key));
  for (std::span<const PendingRow>& rows : remaining_) {
    if (rows.empty() || (isForward ? rows.front() : rows.back()).key != left) continue;
    rows = rows.subspan(isForward ? 1 : 0, rows.size() - 1);
  }
  for (FilePosition& file : files_) {
    if (file.row && file.row->key == left)
      file.arrive(isForward ? file.cursor.next() : file.cursor.previous());
  }
  return findCurrent();
}

// Runs are visited oldest first, so the newest of equal keys wins.
const PendingRow* PendingCursor::findCurrent() {
  const bool isForward = direction_ == Direction::Forward;
  current_ = nullptr;
  const auto consider = [&](const PendingRow& next) {
    if (!current_ || (isForward ? next.key <= current_->key : next.key >= current_->key))
      current_ = &next;
  };
  for (const FilePosition& file : files_) {
    if (file.row) consider(*file.row);
  }
  for (const std::span<const PendingRow> rows : remaining_) {
    if (!rows.empty()) consider(isForward ? rows.front() : rows.back());
  }
  return current_;
}

std::string_view resolveValue(const PendingRow& row, std::string_view stored,
                              std::span<const ColumnId> columns, std::string& scratch) {
  if (row.kind == WriteKind::Replace || stored.empty()) return row.value;
  scratch.assign(row.value, 0, writeTimeSize);
  appendMergedFields(scratch, fieldsOf(stored), fieldsOf(row.value), columns);
  return scratch;
}

}  // namespace bennu
