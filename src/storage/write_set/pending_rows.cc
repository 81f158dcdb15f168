#include "storage/write_set/pending_rows.h"

#include <algorithm>
#include <ranges>

#include "storage/codec/row_value.h"

namespace bennu {
namespace {

std::size_t countBelow(std::span<const PendingRow> rows, std::string_view bound) {
  return std::ranges::lower_bound(rows, bound, {}, &PendingRow::key) - rows.begin();
}

}  // namespace

const PendingRow* PendingView::find(std::string_view key) const {
  for (const auto& run : std::views::reverse(runs_)) {
    const std::size_t index = countBelow(*run, key);
    if (index < run->size() && (*run)[index].key == key) return &(*run)[index];
  }
  return nullptr;
}

const PendingRow* PendingCursor::start(const KeySpan& span) {
  remaining_.clear();
  for (const auto& run : view_.runs_) {
    const auto below = std::span(*run).first(countBelow(*run, span.high));
    remaining_.push_back(below.subspan(countBelow(below, span.low)));
  }
  return findCurrent();
}

const PendingRow* PendingCursor::skipTo(std::string_view bound) {
  for (std::span<const PendingRow>& rows : remaining_) {
    const std::size_t below = countBelow(rows, bound);
    rows = direction_ == Direction::Forward ? rows.subspan(below) : rows.first(below);
  }
  return findCurrent();
}

const PendingRow* PendingCursor::step() {
  const bool isForward = direction_ == Direction::Forward;
  for (std::span<const PendingRow>& rows : remaining_) {
    if (rows.empty() || (isForward ? rows.front() : rows.back()).key != current_->key) continue;
    rows = rows.subspan(isForward ? 1 : 0, rows.size() - 1);
  }
  return findCurrent();
}

const PendingRow* PendingCursor::findCurrent() {
  const bool isForward = direction_ == Direction::Forward;
  current_ = nullptr;
  for (const std::span<const PendingRow> rows : remaining_) {
    if (rows.empty()) continue;
    const PendingRow& next = isForward ? rows.front() : rows.back();
    if (!current_ || (isForward ? next.key <= current_->key : next.key >= current_->key)) {
      current_ = &next;
    }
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
