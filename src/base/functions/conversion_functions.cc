// Functions that convert between text and dates or numbers, and between time zones.
#include <cmath>

#include "base/common/text.h"
#include "base/functions/date_pattern.h"
#include "base/functions/number_pattern.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/calendar.h"
#include "base/types/decimal_math.h"
#include "base/types/time_zone.h"
#include "base/types/value_text.h"

namespace bennu {
namespace {

using Text = std::string_view;

template <typename Instant>
Instant instantOf(const Timestamp& exact) {
  if constexpr (std::same_as<Instant, Timestamp>) {
    return exact;
  } else {
    return Date(std::chrono::milliseconds(calendar::toMillis(exact)));
  }
}

template <typename Instant>
void addDateReader(FunctionRegistry& registry, const char* name, TypeId type) {
  const ScalarInfo info{name,
                        "Reads ISO 8601 text, or a date pattern, in UTC or in the zone given.",
                        Volatility::Immutable, [type](TypeList) { return DataType(type); }};
  registry.add(scalar(info, [](Text text) { return instantOf<Instant>(calendar::parse(text)); }));
  registry.add(scalar(info, [utc = TimeZone("Z")](Text text, const DatePattern& pattern) {
    return instantOf<Instant>(pattern.parse(text, utc));
  }));
  registry.add(scalar(info, [](Text text, const DatePattern& pattern, const TimeZone& zone) {
    return instantOf<Instant>(pattern.parse(text, zone));
  }));
}

std::string formatted(const Timestamp& value, const DatePattern& pattern) {
  return pattern.format(value);
}
std::string formatted(const Decimal& value, const NumberPattern& pattern) {
  return pattern.format(value);
}
std::string formatted(double value, const NumberPattern& pattern) {
  if (!std::isfinite(value)) return toText(value, TypeId::Double);
  return pattern.format(decimal::withinLimits(decimal::fromFloating(value)));
}

template <typename T, typename Pattern>
void addWriter(FunctionRegistry& registry, Text usualPattern) {
  const ScalarInfo info{
      "TO_CHAR",
      "A date or a number in a pattern: by default `yyyy-MM-dd HH:mm:ss.SSS` or `#,##0.###`."};
  registry.add(scalar(
      info, [usual = Pattern(usualPattern)](const T& value) { return formatted(value, usual); }));
  registry.add(scalar(
      info, [](const T& value, const Pattern& pattern) { return formatted(value, pattern); }));
}

Timestamp converted(const Timestamp& local, const TimeZone& from, const TimeZone& to) {
  const std::int64_t millis = calendar::toMillis(local);
  const std::int64_t fromOffset = from.offsetAtLocal(millis);
  const std::int64_t toOffset = to.offsetAt(calendar::checkedMillis(Int128{millis} - fromOffset));
  return calendar::fromNanos(calendar::toNanos(local) +
                             Int128{toOffset - fromOffset} * calendar::nanosPerMilli);
}

void addUnixTimes(FunctionRegistry& registry) {
  const ScalarInfo from{
      "FROM_UNIXTIME",
      "Seconds since 1970 as text in a date pattern: by default `yyyy-MM-dd HH:mm:ss`."};
  const auto instantAt = [](std::int64_t seconds) {
    return calendar::fromNanos(Int128{seconds} * calendar::nanosPerSecond);
  };
  registry.add(
      scalar(from, [instantAt, usual = DatePattern("yyyy-MM-dd HH:mm:ss")](std::int64_t seconds) {
        return usual.format(instantAt(seconds));
      }));
  registry.add(scalar(from, [instantAt](std::int64_t seconds, const DatePattern& pattern) {
    return pattern.format(instantAt(seconds));
  }));

  ScalarInfo to{"UNIX_TIMESTAMP",
                "The whole seconds since 1970 of a date, of text, or of the statement's start."};
  registry.add(scalar(to, [](const Timestamp& instant) { return instant.seconds; }));
  registry.add(scalar(to, [](Text text) { return calendar::parse(text).seconds; }));
  registry.add(scalar(to, [utc = TimeZone("Z")](Text text, const DatePattern& pattern) {
    return pattern.parse(text, utc).seconds;
  }));
  to.volatility = Volatility::PerStatement;
  registry.add(scalar(
      to, [](Date now) { return calendar::fromMillis(now.time_since_epoch().count()).seconds; }));
}

void addNumberReader(FunctionRegistry& registry) {
  const ScalarInfo info{"TO_NUMBER",
                        "Reads text, or gives a date's milliseconds since 1970. Text that has no "
                        "number in a given pattern is NULL."};
  registry.add(scalar(info, [](Text text) {
    if (const std::optional<Decimal> number = decimal::parse(text::trimWhitespace(text)))
      return *number;
    fail(ErrorCode::IllegalData, "'{}' is not a number.", text::excerpt(text));
  }));
  registry.add(scalar(info, [](Text text, const NumberPattern& pattern) {
    return pattern.parse(text::trimWhitespace(text));
  }));
  registry.add(
      scalar(info, [](const Timestamp& instant) { return Decimal(calendar::toMillis(instant)); }));
  registry.add(scalar(info, [](const Timestamp& instant, Text /*pattern*/) {
    return Decimal(calendar::toMillis(instant));
  }));
}

}  // namespace

void addConversionFunctions(FunctionRegistry& registry) {
  addDateReader<Date>(registry, "TO_DATE", TypeId::Date);
  addDateReader<Date>(registry, "TO_TIME", TypeId::Time);
  addDateReader<Timestamp>(registry, "TO_TIMESTAMP", TypeId::Timestamp);
  addWriter<Timestamp, DatePattern>(registry, "yyyy-MM-dd HH:mm:ss.SSS");
  addWriter<Decimal, NumberPattern>(registry, "#,##0.###");
  addWriter<double, NumberPattern>(registry, "#,##0.###");
  addNumberReader(registry);
  addUnixTimes(registry);

  registry.add(
      scalar({"TIMEZONE_OFFSET", "The minutes by which a zone is east of UTC at an instant."},
             [](const TimeZone& zone, const Timestamp& instant) {
               return static_cast<std::int32_t>(zone.offsetAt(calendar::toMillis(instant)) /
                                                calendar::millisPerMinute);
             }));
  const ScalarInfo convert{
      "CONVERT_TZ", "What clocks show in the second zone when they show the date in the first."};
  registry.add(scalar(convert, [](Date local, const TimeZone& from, const TimeZone& to) {
    return instantOf<Date>(
        converted(calendar::fromMillis(local.time_since_epoch().count()), from, to));
  }));
  registry.add(scalar(convert, [](const Timestamp& local, const TimeZone& from,
                                  const TimeZone& to) { return converted(local, from, to); }));
}

}  // namespace bennu
