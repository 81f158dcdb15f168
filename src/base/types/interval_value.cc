#include "base/types/interval_value.h"

#include <cmath>

#include "base/common/postgres_states.h"

namespace bennu::intervals {
namespace {

using calendar::microsPerDay;

constexpr std::uint64_t topBit = std::uint64_t{1} << 63;

[[noreturn]] void failRange() {
  failAs(states::datetimeFieldOverflow, {}, ErrorCode::Arithmetic, "The interval is out of range.");
}

double roundedToMicros(double value) { return std::rint(value * 1e6) / 1e6; }

}  // namespace

Int128 lengthOf(const Interval& interval) {
  return (Int128{interval.months} * daysPerMonth + interval.days) * microsPerDay +
         interval.microseconds;
}

std::string encode(const Interval& interval) {
  const auto length = static_cast<UInt128>(lengthOf(interval));
  std::string bytes;
  appendBigEndian(bytes, static_cast<std::uint64_t>(length >> 64) ^ topBit, 8);
  appendBigEndian(bytes, static_cast<std::uint64_t>(length), 8);
  appendLittleEndian(bytes, interval.months);
  appendLittleEndian(bytes, interval.days);
  return bytes;
}

Interval decode(std::string_view bytes) {
  const UInt128 high = loadBigEndian(takeBytes(bytes, 8).data(), 8) ^ topBit;
  const UInt128 length = high << 64 | loadBigEndian(takeBytes(bytes, 8).data(), 8);
  Interval interval{takeLittleEndian<std::int32_t>(bytes), takeLittleEndian<std::int32_t>(bytes)};
  interval.microseconds =
      static_cast<std::int64_t>(length - static_cast<UInt128>(lengthOf(interval)));
  return interval;
}

Interval make(Int128 months, Int128 days, Int128 micros) {
  const Interval interval{static_cast<std::int32_t>(months), static_cast<std::int32_t>(days),
                          static_cast<std::int64_t>(micros)};
  if (interval.months != months || interval.days != days || interval.microseconds != micros)
    failRange();
  return interval;
}

Interval sum(const Interval& left, const Interval& right) {
  return make(Int128{left.months} + right.months, Int128{left.days} + right.days,
              Int128{left.microseconds} + right.microseconds);
}

Interval negated(const Interval& interval) {
  return make(-Int128{interval.months}, -Int128{interval.days}, -Int128{interval.microseconds});
}

Interval scaled(const Interval& interval, double factor, double divisor) {
  const double months = interval.months * factor / divisor;
  const double days = interval.days * factor / divisor;
  const double micros = static_cast<double>(interval.microseconds) * factor / divisor;
  for (const double part : {months, days, micros}) {
    if (!std::isfinite(part) || std::abs(part) > 0x1p63) failRange();
  }
  const double spareDays = roundedToMicros((months - std::trunc(months)) * daysPerMonth);
  const double seconds = roundedToMicros(
      (days - std::trunc(days) + spareDays - std::trunc(spareDays)) * calendar::secondsPerDay);
  const double wholeDays = std::trunc(seconds / calendar::secondsPerDay);
  const double spareMicros =
      (seconds - wholeDays * calendar::secondsPerDay) * calendar::microsPerSecond;
  return make(static_cast<Int128>(months),
              static_cast<Int128>(std::trunc(days) + std::trunc(spareDays) + wholeDays),
              static_cast<Int128>(std::rint(micros + spareMicros)));
}

Interval justifyHours(const Interval& interval) {
  const Int128 micros = Int128{interval.days} * microsPerDay + interval.microseconds;
  return make(interval.months, micros / microsPerDay, micros % microsPerDay);
}

Interval justifyDays(const Interval& interval) {
  const std::int64_t days = interval.months * daysPerMonth + interval.days;
  return make(days / daysPerMonth, days % daysPerMonth, interval.microseconds);
}

Interval justify(const Interval& interval) {
  const Int128 length = lengthOf(interval);
  const Int128 days = length / microsPerDay;
  return make(days / daysPerMonth, days % daysPerMonth, length % microsPerDay);
}

Timestamp addCalendarParts(const Timestamp& local, const Interval& interval) {
  std::int64_t days = calendar::daysOf(local);
  if (interval.months != 0) {
    calendar::CivilDate date = calendar::civilFromDays(days);
    const std::int64_t months = date.year * 12 + date.month - 1 + interval.months;
    date.year = calendar::floorDivide<std::int64_t>(months, 12);
    date.month = static_cast<int>(months - date.year * 12) + 1;
    date.day = std::min(date.day, calendar::daysInMonth(date.year, date.month));
    days = calendar::daysFromCivil(date);
  }
  return calendar::fromMicros(Int128{days + interval.days} * microsPerDay +
                              calendar::microsOfDay(local));
}

}  // namespace bennu::intervals
