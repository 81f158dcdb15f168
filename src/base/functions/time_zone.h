#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/functions/typed_kernel.h"

namespace bennu {

// An IANA name, LOCAL, or an offset such as GMT+8 or -03:30.
class TimeZone : public ParsedFromText {
 public:
  // Throws 201 for any other name.
  explicit TimeZone(std::string_view name);

  // In milliseconds east of UTC: at an instant, and when the zone's clocks show a time.
  [[nodiscard]] std::int64_t offsetAt(std::int64_t millis) const;
  [[nodiscard]] std::int64_t offsetAtLocal(std::int64_t localMillis) const;

 private:
  const std::chrono::time_zone* rules_ = nullptr;
  std::int64_t fixedOffset_ = 0;
};

// Takes Z, UTC, GMT, [GMT]+h, +hhmm or +hh:mm from the front of `text`, and gives its milliseconds.
[[nodiscard]] std::optional<std::int64_t> takeZoneOffset(std::string_view& text);

}  // namespace bennu
