#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/functions/date_pattern.h"
#include "base/types/time_zone.h"

namespace bennu {

// An example of a date that could only have its day first, and of one that could only have its
// month first. Each is empty if there has been no such date.
struct DateOrders {
  std::string dayFirst;
  std::string monthFirst;
};

// Parses dates in the many formats that people's files use. This class is not thread-safe.
class LooseDates {
 public:
  // `pattern` is the DATEFORMAT option, or empty if there is none.
  explicit LooseDates(const std::string& pattern);

  // Parses a date or a timestamp. Throws IllegalData if the text is not a date, or is ambiguous.
  // With `mayBeTimeOnly`, a time of day alone is read as that time on 1 January 1970.
  [[nodiscard]] Timestamp read(std::string_view text, bool mayBeTimeOnly);

  [[nodiscard]] DateOrders takeOrders() { return std::exchange(orders_, {}); }

 private:
  [[nodiscard]] std::optional<std::string> takeDay(std::string_view& text);

  std::optional<DatePattern> pattern_;
  std::optional<bool> isDayFirst_;
  DateOrders orders_;
  TimeZone utc_{"Z"};
};

}  // namespace bennu
