#include "base/functions/time_zone.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/types/calendar.h"

namespace bennu {
namespace {

// Converts to seconds and clamps the result, because std::chrono's time zone rules cover only the
// range of its calendar.
std::chrono::seconds secondsOf(std::int64_t millis) {
  constexpr std::int64_t tenThousandYears = 315'569'520'000;
  return std::chrono::seconds(std::clamp(calendar::floorDivide(millis, calendar::millisPerSecond),
                                         -tenThousandYears, tenThousandYears));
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
  try {
    rules_ = text::equalsIgnoringCase(name, "LOCAL") ? std::chrono::current_zone()
                                                     : std::chrono::locate_zone(name);
  } catch (const std::runtime_error&) {
    fail(ErrorCode::IllegalData, "'{}' is not a time zone, such as 'Europe/Berlin' or 'GMT+8'.",
         text::excerpt(name));
  }
}

std::int64_t TimeZone::offsetAt(std::int64_t millis) const {
  if (!rules_) return fixedOffset_;
  return rules_->get_info(std::chrono::sys_seconds(secondsOf(millis))).offset.count() *
         calendar::millisPerSecond;
}

std::int64_t TimeZone::offsetAtLocal(std::int64_t localMillis) const {
  if (!rules_) return fixedOffset_;
  // As in Java, an ambiguous local time resolves to the later instant.
  const std::chrono::local_info info =
      rules_->get_info(std::chrono::local_seconds(secondsOf(localMillis)));
  const bool isTwice = info.result == std::chrono::local_info::ambiguous;
  return (isTwice ? info.second : info.first).offset.count() * calendar::millisPerSecond;
}

}  // namespace bennu
