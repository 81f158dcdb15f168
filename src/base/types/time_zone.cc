#include "base/types/time_zone.h"

#include <re2/re2.h>

#include <algorithm>
#include <ctime>

#include "base/common/error.h"
#include "base/common/hash.h"
#include "base/common/text.h"
#include "base/types/calendar.h"

namespace bennu {
namespace {

// Returns the name under which Abseil loads a zone, or nullopt if `name` cannot be a zone's. Abseil
// would read any other text as a path.
std::optional<std::string> loadableName(std::string_view name) {
  static const LazyRE2 ianaName = {R"([A-Z][\w+-]*(/[\w+-]+){0,3})"};
  if (!TimeZone::isLocal(name))
    return RE2::FullMatch(name, *ianaName) ? std::optional<std::string>(name) : std::nullopt;

  // Only the C library understands every form that the variable TZ can have.
  ::tzset();
  return "libc:localtime";
}

// The result is clamped, because the C library's calendar covers only a part of the range of dates.
absl::Time timeOf(std::int64_t millis) {
  constexpr std::int64_t tenThousandYears = 315'569'520'000'000;
  return absl::FromUnixMillis(std::clamp(millis, -tenThousandYears, tenThousandYears));
}

}  // namespace

std::optional<std::int64_t> takeZoneOffset(std::string_view& text) {
  static const LazyRE2 offset = {R"((?i:GMT|UTC)?([+-])(2[0-3]|[01]?\d)(?::?([0-5]\d))?)"};
  static const LazyRE2 utc = {"(?i:GMT|UTC|Z)"};
  std::string sign;
  int hours = 0;
  std::optional<int> minutes;
  if (RE2::Consume(&text, *offset, &sign, &hours, &minutes)) {
    return (sign == "-" ? -1 : 1) * (hours * 60 + minutes.value_or(0)) * calendar::millisPerMinute;
  }
  return RE2::Consume(&text, *utc) ? std::optional<std::int64_t>(0) : std::nullopt;
}

TimeZone::TimeZone(std::string_view name) {
  std::string_view rest = name;
  if (const std::optional<std::int64_t> offset = takeZoneOffset(rest); offset && rest.empty()) {
    fixedOffset_ = *offset;
    return;
  }
  const std::optional<std::string> loadable = loadableName(name);
  if (loadable && absl::LoadTimeZone(*loadable, &rules_.emplace())) return;
  fail(ErrorCode::IllegalData,
       "'{}' is not a time zone that this system has, such as 'Europe/Berlin' or 'GMT+8'.",
       text::excerpt(name));
}

bool TimeZone::isLocal(std::string_view name) { return text::equalsIgnoringCase(name, "LOCAL"); }

std::int64_t TimeZone::offsetAt(std::int64_t millis) const {
  return rules_ ? rules_->At(timeOf(millis)).offset * calendar::millisPerSecond : fixedOffset_;
}

// As in Java and PostgreSQL, a local time that is repeated or skipped resolves to the later
// instant.
std::int64_t TimeZone::offsetAtLocal(std::int64_t localMillis) const {
  if (!rules_) return fixedOffset_;
  const absl::CivilSecond local = absl::ToCivilSecond(timeOf(localMillis), absl::UTCTimeZone());
  const absl::TimeZone::TimeInfo instants = rules_->At(local);
  return absl::ToInt64Milliseconds(absl::FromCivil(local, absl::UTCTimeZone()) -
                                   std::max(instants.pre, instants.post));
}

std::uint64_t TimeZone::hashOfRules() const {
  constexpr std::int64_t lastYear = 2100;
  std::string offsets = std::to_string(offsetAt(0));
  absl::TimeZone::CivilTransition change;
  for (absl::Time time = absl::InfinitePast();
       rules_ && rules_->NextTransition(time, &change) && change.to.year() <= lastYear;) {
    time = rules_->At(change.to).trans;
    offsets += fmt::format(" {}{:+}", absl::ToUnixSeconds(time), change.to - change.from);
  }
  return hashBytes(offsets);
}

Timestamp TimeZone::toLocal(const Timestamp& instant) const {
  if (calendar::isInfinite(instant)) return instant;
  return {instant.seconds + offsetAt(calendar::toMillis(instant)) / calendar::millisPerSecond,
          instant.nanos};
}

Timestamp TimeZone::toInstant(const Timestamp& local) const {
  if (calendar::isInfinite(local)) return local;
  return {local.seconds - offsetAtLocal(calendar::toMillis(local)) / calendar::millisPerSecond,
          local.nanos};
}

std::string TimeZone::abbreviationAt(const Timestamp& instant) const {
  if (rules_) return rules_->At(timeOf(calendar::toMillis(instant))).zone_abbr;
  const std::int64_t minutes = std::abs(fixedOffset_) / calendar::millisPerMinute;
  if (minutes == 0) return "UTC";
  const std::string hours = fmt::format("{}{:02}", fixedOffset_ < 0 ? '-' : '+', minutes / 60);
  return minutes % 60 == 0 ? hours : fmt::format("{}:{:02}", hours, minutes % 60);
}

}  // namespace bennu
