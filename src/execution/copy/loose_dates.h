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
  std::string either;  // An example of a date that could have either first.

  void add(const DateOrders& other) {
    if (dayFirst.empty()) dayFirst = other.dayFirst;
    if (monthFirst.empty()) monthFirst = other.monthFirst;
    if (either.empty()) either = other.either;
  }
};

// Parses dates in the many formats that people's files use. This class is not thread-safe.
class LooseDates {
 public:
  // `pattern` is the DATEFORMAT option, or empty if there is none.
  explicit LooseDates(const std::string& pattern, std::optional<bool> isDayFirst = std::nullopt);

  [[nodiscard]] bool hasPattern() const { return pattern_.has_value(); }
  // Makes read() note an ambiguous date in the orders, in place of refusing it.
  void allowAmbiguity() { allowsAmbiguity_ = true; }

  // Parses a date or a timestamp. Throws IllegalData if the text is not a date, or is ambiguous.
  // With `mayBeTimeOnly`, a time of day alone is read as that time on 1 January 1970.
  [[nodiscard]] Timestamp read(std::string_view text, bool mayBeTimeOnly);

  [[nodiscard]] DateOrders takeOrders() { return std::exchange(orders_, {}); }

 private:
  [[nodiscard]] std::optional<std::string> takeDay(std::string_view& text);

  std::optional<DatePattern> pattern_;
  std::optional<bool> isDayFirst_;
  bool allowsAmbiguity_ = false;
  DateOrders orders_;
  TimeZone utc_{"Z"};
};

}  // namespace bennu
