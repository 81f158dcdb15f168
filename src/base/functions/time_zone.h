#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/functions/typed_kernel.h"

namespace bennu {

// A time zone, named by an IANA name, by LOCAL, or by an offset such as GMT+8 or -03:30.
class TimeZone : public ParsedFromText {
 public:
  // Throws IllegalData if `name` is not a time zone.
  explicit TimeZone(std::string_view name);

  // Both functions return the zone's offset in milliseconds east of UTC. offsetAt() takes an
  // instant, and offsetAtLocal() takes a local wall-clock time.
  [[nodiscard]] std::int64_t offsetAt(std::int64_t millis) const;
  [[nodiscard]] std::int64_t offsetAtLocal(std::int64_t localMillis) const;

 private:
  const std::chrono::time_zone* rules_ = nullptr;
  std::int64_t fixedOffset_ = 0;
};

// Consumes Z, UTC, GMT, [GMT]+h, +hhmm or +hh:mm from the front of `text`, and returns the offset
// in milliseconds east of UTC. Returns nullopt if the text does not start with an offset.
[[nodiscard]] std::optional<std::int64_t> takeZoneOffset(std::string_view& text);

}  // namespace bennu
