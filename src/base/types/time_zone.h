#pragma once

#include <absl/time/time.h>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/types/calendar.h"
#include "base/types/parsed_from_text.h"

namespace bennu {

// A time zone, named by an IANA name, by LOCAL, or by an offset such as GMT+8 or -03:30. The
// rules of a named zone are read from the system's time zone database.
class TimeZone : public ParsedFromText {
 public:
  // Throws IllegalData if `name` is not a time zone.
  explicit TimeZone(std::string_view name);

  // Both functions return the zone's offset in milliseconds east of UTC. offsetAt() takes an
  // instant, and offsetAtLocal() takes a local wall-clock time.
  [[nodiscard]] std::int64_t offsetAt(std::int64_t millis) const;
  [[nodiscard]] std::int64_t offsetAtLocal(std::int64_t localMillis) const;

  // These convert an instant to what the zone's clocks show, and back. Infinities stay as they are.
  [[nodiscard]] Timestamp toLocal(const Timestamp& instant) const;
  [[nodiscard]] Timestamp toInstant(const Timestamp& local) const;
  // Returns the name that the zone's time has at an instant, such as CET or +03.
  [[nodiscard]] std::string abbreviationAt(const Timestamp& instant) const;
  [[nodiscard]] bool isUtc() const { return !rules_ && fixedOffset_ == 0; }

  // Returns whether `name` means the process's own zone, which may differ from one run to the next.
  [[nodiscard]] static bool isLocal(std::string_view name);
  // Returns a hash of the zone's offsets, which changes if an update of the system changes them.
  [[nodiscard]] std::uint64_t hashOfRules() const;

 private:
  std::optional<absl::TimeZone> rules_;
  std::int64_t fixedOffset_ = 0;
};

// Consumes Z, UTC, GMT, [GMT]+h, +hhmm or +hh:mm from the front of `text`, and returns the offset
// in milliseconds east of UTC. Returns nullopt if the text does not start with an offset.
[[nodiscard]] std::optional<std::int64_t> takeZoneOffset(std::string_view& text);

}  // namespace bennu
