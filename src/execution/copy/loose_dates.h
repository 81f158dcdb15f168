// Parses dates in the many formats that people's files use.
#pragma once

#include <optional>
#include <string>

#include "base/functions/date_pattern.h"
#include "base/functions/time_zone.h"

namespace bennu {

// Thread-safe.
class LooseDates {
 public:
  // `pattern` is the DATEFORMAT option, or empty if there is none.
  explicit LooseDates(const std::string& pattern);

  // Parses a date or a timestamp. Throws IllegalData if the text is not a date, or is ambiguous.
  // With `mayBeTimeOnly`, a time of day alone is read as that time on 1 January 1970.
  [[nodiscard]] Timestamp read(std::string_view text, bool mayBeTimeOnly) const;

 private:
  [[nodiscard]] std::optional<std::string> takeDay(std::string_view& text) const;

  std::optional<DatePattern> pattern_;
  std::optional<bool> isDayFirst_;
  TimeZone utc_{"Z"};
};

}  // namespace bennu
