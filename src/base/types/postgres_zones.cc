#include "base/types/postgres_zones.h"

#include <absl/strings/ascii.h>
#include <re2/re2.h>
#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include "base/common/postgres_states.h"
#include "base/common/text.h"

namespace bennu::postgres {
namespace {

constexpr auto zoneAbbreviations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Z", "UTC"},       {"ZULU", "UTC"}, {"UT", "UTC"},   {"UTC", "UTC"},  {"GMT", "UTC"},
    {"ETC/UTC", "UTC"}, {"HST", "-10"},  {"AKST", "-09"}, {"AKDT", "-08"}, {"PST", "-08"},
    {"PDT", "-07"},     {"MST", "-07"},  {"MDT", "-06"},  {"CST", "-06"},  {"CDT", "-05"},
    {"EST", "-05"},     {"EDT", "-04"},  {"AST", "-04"},  {"ADT", "-03"},  {"BST", "+01"},
    {"WET", "UTC"},     {"WEST", "+01"}, {"CET", "+01"},  {"MET", "+01"},  {"EET", "+02"},
    {"CEST", "+02"},    {"EEST", "+03"}, {"MSK", "+03"},  {"HKT", "+08"},  {"SGT", "+08"},
    {"JST", "+09"},     {"KST", "+09"},  {"AEST", "+10"}, {"AEDT", "+11"}, {"NZST", "+12"},
    {"NZDT", "+13"},
});

// Returns the names of the system's zones, by their upper-case forms.
const std::map<std::string, std::string>& systemZones() {
  // The map is never destroyed, because a connection in a static variable may outlive any other
  // static object.
  static const auto* const zones = [] {
    namespace fs = std::filesystem;
    const char* folder = std::getenv("TZDIR");  // NOLINT(concurrency-mt-unsafe)
    const fs::path root = folder && *folder != '\0' ? folder : "/usr/share/zoneinfo";
    auto* names = new std::map<std::string, std::string>();
    std::error_code error;
    for (fs::recursive_directory_iterator each(root, error), end; !error && each != end;
         each.increment(error)) {
      const std::string name = each->path().lexically_relative(root);
      std::error_code ignored;
      if (absl::ascii_isupper(name.front()) && each->is_regular_file(ignored))
        names->emplace(text::toUpperAscii(name), name);
    }
    return names;
  }();
  return *zones;
}

}  // namespace

std::optional<std::string> findZone(std::string_view name) {
  static const LazyRE2 posix = {R"((?:[A-Za-z]{3,}|<[^>]*>)?([+-]?)(\d{1,2})(?::([0-5]\d))?)"};
  const std::string upper = text::toUpperAscii(name);
  const auto* abbreviation =
      std::ranges::find(zoneAbbreviations, upper, [](const auto& each) { return each.first; });
  if (abbreviation != zoneAbbreviations.end()) return std::string(abbreviation->second);
  if (const auto found = systemZones().find(upper); found != systemZones().end())
    return found->second;
  std::string sign;
  std::string hours;
  std::string minutes;
  if (!RE2::FullMatch(name, *posix, &sign, &hours, &minutes) || std::stoi(hours) > 23)
    return std::nullopt;
  return fmt::format("{}{:0>2}:{:0>2}", sign == "-" ? '+' : '-', hours, minutes);
}

std::string zoneOfSession(std::string_view name) {
  // Every connection asks for its zone, so the usual names must not list the system's zones.
  const std::string upper = text::toUpperAscii(name);
  const bool isEuropean = upper == "CET" || upper == "EET" || upper == "MET" || upper == "WET";
  return isEuropean && systemZones().contains(upper) ? upper : zoneNamed(name);
}

std::string zoneNamed(std::string_view name) {
  if (std::optional<std::string> zone = findZone(name)) return std::move(*zone);
  failAs(states::invalidParameterValue, {}, ErrorCode::IllegalData,
         "'{}' is not a time zone, such as 'Europe/Berlin' or 'UTC'.", text::excerpt(name));
}

}  // namespace bennu::postgres
