// The numbers that the letters of a date pattern stand for.
#pragma once

#include <cstdint>

#include "base/types/calendar.h"

namespace bennu {

// A local time, broken into fields.
struct DateFields {
  explicit DateFields(const Timestamp& time);

  // Returns the field for a letter, which must not be a zone's. The year is that of its era, S is
  // in nanoseconds, and the fields that are words count from 1: Monday, AM and AD are 1.
  [[nodiscard]] std::int64_t valueOf(char letter) const;

  std::int64_t days;
  std::int64_t secondOfDay;
  std::int64_t nanos;
  calendar::CivilDate date;
};

}  // namespace bennu
