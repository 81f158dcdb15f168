#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace bennu::postgres {

// Looks up a zone as PostgreSQL does: by an IANA name in any case, by an abbreviation such as PST,
// or by a POSIX offset such as UTC+3, which counts westwards. Returns the name that TimeZone takes.
[[nodiscard]] std::optional<std::string> findZone(std::string_view name);

// Works like findZone(), but throws IllegalData if there is no such zone.
[[nodiscard]] std::string zoneNamed(std::string_view name);
// Works like zoneNamed(), for the setting TimeZone. There CET and its neighbours are the zones that
// have summer time, and not abbreviations of fixed offsets.
[[nodiscard]] std::string zoneOfSession(std::string_view name);

}  // namespace bennu::postgres
