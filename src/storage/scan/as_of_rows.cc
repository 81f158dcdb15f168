#include "storage/scan/as_of_rows.h"

#include <algorithm>
#include <ranges>

#include "storage/codec/row_history.h"
#include "storage/codec/row_value.h"
#include "storage/scan/row_cursor.h"

namespace bennu {

void failHistoryGone(const Table& table, std::int64_t time, std::string_view reason) {
  fail(ErrorCode::HistoryGone, "{} cannot be read as of CurrentSCN {}: {}.", table.name.toSql(),
       time, reason);
}

void AsOfRows::failUnknown() const {
  failHistoryGone(
      *table, time,
      history ? "a row has been written since, and its version of that time is not kept"
              : "a row has been written since, and with VERSIONS = 1 no earlier one is kept");
}

std::optional<std::string_view> AsOfRows::tryFind(std::string_view key, std::string_view present,
                                                  std::string& scratch) const {
  if (!present.empty() && writeTimeOf(present) < time) return present;

  // This handles a row whose earliest known version was written too late. The row did not exist at
  // `time` if that version was certainly its first, and otherwise its value is unknown.
  const auto before = [&](std::int64_t firstTime) -> std::optional<std::string_view> {
    const bool isWrittenOnce = table->is<StreamDefinition>() || table->rowTimestampColumn != 0;
    if (isWrittenOnce || (history && firstTime > table->history->since)) return "";
    return std::nullopt;
  };
  if (!history || !history->get(key, snapshot, scratch))
    return present.empty() ? "" : before(writeTimeOf(present));

  const HistoryHead head = HistoryHead::decode(scratch);
  if (time <= head.firstTime) return before(head.firstTime);
  if (time <= head.trimmedUntil) return std::nullopt;
  if (time > head.lastUntil) return "";
  const auto read = [&](std::uint64_t number) {
    if (!history->get(RowVersion::keyOf(key, number), snapshot, scratch)) failTruncated();
    return RowVersion::decode(scratch);
  };
  const auto hadEnded = [&](std::uint64_t number) { return read(number).until < time; };
  const auto numbers = std::views::iota(head.oldest, head.end);
  const RowVersion version = read(*std::ranges::partition_point(numbers, hadEnded));
  return writeTimeOf(version.value) < time ? version.value : "";
}

std::string_view AsOfRows::find(std::string_view key, std::string_view present,
                                std::string& scratch) const {
  const std::optional<std::string_view> value = tryFind(key, present, scratch);
  if (!value) failUnknown();
  return *value;
}

AsOfCursor::AsOfCursor(const AsOfRows& rows, RowCursor& present, Direction direction)
    : rows_(rows), direction_(direction), present_(present) {
  if (rows.history) heads_.emplace(*rows.history, rows.snapshot, direction);
}

bool AsOfCursor::start(const KeySpan& span) {
  hasPresent_ = present_.start(span);
  hasHead_ = heads_ && heads_->start(span);
  return findVisibleRow();
}

bool AsOfCursor::skipTo(std::string_view bound) {
  hasPresent_ = present_.skipTo(bound);
  hasHead_ = heads_ && heads_->skipTo(bound);
  return findVisibleRow();
}

bool AsOfCursor::step() {
  leaveRow();
  return findVisibleRow();
}

std::string_view AsOfCursor::key() const { return isOnPresent_ ? present_.key() : heads_->key(); }

std::string_view AsOfCursor::value() const {
  if (!value_) rows_.failUnknown();
  return *value_;
}

void AsOfCursor::leaveRow() {
  if (isOnPresent_) hasPresent_ = present_.step();
  if (isOnHead_) hasHead_ = heads_->step();
}

bool AsOfCursor::findVisibleRow() {
  for (; hasPresent_ || hasHead_; leaveRow()) {
    int order = hasPresent_ ? -1 : 1;
    if (hasPresent_ && hasHead_)
      order = direction_ == Direction::Forward ? present_.key().compare(heads_->key())
                                               : heads_->key().compare(present_.key());
    isOnPresent_ = order <= 0;
    isOnHead_ = order >= 0;
    value_ = rows_.tryFind(key(), isOnPresent_ ? present_.value() : "", scratch_);
    if (!value_ || !value_->empty()) return true;
  }
  return false;
}

}  // namespace bennu
