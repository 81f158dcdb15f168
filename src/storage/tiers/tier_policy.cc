#include "storage/tiers/tier_policy.h"

#include <algorithm>

#include "base/common/limits.h"
#include "base/types/calendar.h"
#include "base/types/key_codec.h"
#include "base/types/value_text.h"
#include "storage/codec/key_span.h"
#include "storage/columnar/chunk_header.h"

namespace bennu {
namespace {

// The times in this file are days since 1970.

// Moves a day by whole periods. A day that the other month lacks becomes that month's last.
std::int64_t movedBy(std::int64_t day, std::int64_t count, TierPolicy::Unit unit) {
  if (unit == TierPolicy::Unit::Day) return day + count;
  calendar::CivilDate date = calendar::civilFromDays(day);
  const std::int64_t months = date.year * 12 + date.month - 1 + count;
  date.year = calendar::floorDivide<std::int64_t>(months, 12);
  date.month = static_cast<int>(months - date.year * 12) + 1;
  date.day = std::min(date.day, calendar::daysInMonth(date.year, date.month));
  return calendar::daysFromCivil(date);
}

std::int64_t startOfPeriod(std::int64_t day, TierPolicy::Unit unit) {
  return unit == TierPolicy::Unit::Day ? day : day + 1 - calendar::civilFromDays(day).day;
}

// Turns days into values and bounds of the column that a table is partitioned by.
class RangeColumn {
 public:
  explicit RangeColumn(const Table& table)
      : type_(table.column(table.layout.ranges->column).type) {}

  [[nodiscard]] std::string boundOf(std::int64_t day) const {
    std::string bound;
    appendKeyPart(bound, boundsPartOf(type_), valueOf(day));
    trimBound(bound);
    return bound;
  }

  [[nodiscard]] Range rangeOf(std::int64_t first, std::int64_t end) const {
    return {.text = fmt::format("{} <= VALUES < {}", sqlLiteral(valueOf(first), type_),
                                sqlLiteral(valueOf(end), type_)),
            .low = boundOf(first),
            .high = boundOf(end)};
  }

  [[nodiscard]] bool overlaps(const Ranges& ranges, std::int64_t first, std::int64_t end) const {
    const auto next = ranges.firstEndingAbove(boundOf(first));
    return next != ranges.list.end() && next->low < boundOf(end);
  }

 private:
  [[nodiscard]] Value valueOf(std::int64_t day) const {
    const std::int64_t millis = day * calendar::millisPerDay;
    return type_.physical() == Physical::Int64 ? Value(millis)
                                               : Value(calendar::fromMillis(millis));
  }

  DataType type_;
};

std::int64_t firstDueDay(const Table& table, const RangeColumn& column, std::int64_t today) {
  const TierPolicy& policy = table.tiers;
  if (policy.dropAfter)
    return startOfPeriod(movedBy(today, -policy.dropAfter->count, policy.dropAfter->unit),
                         *policy.interval);
  const Ranges& ranges = *table.layout.ranges;
  std::int64_t first = startOfPeriod(today, *policy.interval);
  if (ranges.list.empty() || ranges.list.front().low >= column.boundOf(first)) return first;
  constexpr std::int64_t longestGap = 200 * 366;
  while (today - first < longestGap && !column.overlaps(ranges, first, today + 1))
    first = movedBy(first, -1, *policy.interval);
  return first;
}

}  // namespace

std::optional<Ranges> withDueRanges(const Table& table, std::int64_t now) {
  if (!table.tiers.interval) return std::nullopt;
  const TierPolicy::Unit unit = *table.tiers.interval;
  const RangeColumn column(table);
  const std::int64_t today = calendar::floorDivide(now, calendar::millisPerDay);
  const std::int64_t last =
      movedBy(startOfPeriod(today, unit), unit == TierPolicy::Unit::Day ? 7 : 2, unit);
  // A long gap would take too many days, so one range fills the part of it that is over a year old.
  const bool joinsOldDays = unit == TierPolicy::Unit::Day && !table.tiers.dropAfter;
  const std::int64_t yearAgo = movedBy(today, -12, TierPolicy::Unit::Month);
  std::optional<Ranges> ranges;
  for (std::int64_t start = firstDueDay(table, column, today), end = 0; start <= last;
       start = end) {
    end = joinsOldDays && start < yearAgo ? yearAgo : movedBy(start, 1, unit);
    // A range that was added by hand may end within the period, which then gets the days that are
    // left.
    if (column.overlaps(*table.layout.ranges, end - 1, end)) continue;
    std::int64_t first = start;
    while (column.overlaps(*table.layout.ranges, first, end)) ++first;

    if (!ranges) ranges = *table.layout.ranges;
    if (ranges->list.size() >= limits::ranges)
      fail(ErrorCode::LimitExceeded,
           "{} would need more than {} ranges. Give it a longer PARTITION_INTERVAL or a shorter "
           "DROP_AFTER.",
           table.name.toSql(), limits::ranges);
    Range range = column.rangeOf(first, end);
    range.id = ++ranges->lastId;
    const auto next = ranges->firstEndingAbove(range.low);
    ranges->list.insert(next, std::move(range));
  }
  return ranges;
}

bool isOlderThan(const Table& table, const Range& range, const TierPolicy::Age& age,
                 std::int64_t now) {
  const std::int64_t today = calendar::floorDivide(now, calendar::millisPerDay);
  return !range.high.empty() &&
         range.high <= RangeColumn(table).boundOf(movedBy(today, -age.count, age.unit));
}

std::string textOf(const TierPolicy::Age& age) {
  return fmt::format("{} {}{}", age.count, age.unit == TierPolicy::Unit::Day ? "DAY" : "MONTH",
                     age.count == 1 ? "" : "S");
}

}  // namespace bennu
