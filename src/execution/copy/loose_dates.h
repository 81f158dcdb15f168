// Dates as people's files spell them.
#pragma once

#include <optional>
#include <string>

#include "base/functions/date_pattern.h"
#include "base/functions/time_zone.h"

namespace bennu {

// Thread-safe.
class LooseDates {
 public:
  // `pattern` is a DATEFORMAT, or empty.
  explicit LooseDates(const std::string& pattern);

  // Throws 201 for text that is no date, or that could be two. With `mayBeTimeOnly`, a time of day
  // is that time on the first day of 1970.
  [[nodiscard]] Timestamp read(std::string_view text, bool mayBeTimeOnly) const;

 private:
  [[nodiscard]] std::optional<std::string> takeDay(std::string_view& text) const;

  std::optional<DatePattern> pattern_;
  std::optional<bool> isDayFirst_;
  TimeZone utc_{"Z"};
};

}  // namespace bennu
