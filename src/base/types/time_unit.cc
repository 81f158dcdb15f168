#include "base/types/time_unit.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <array>

#include "base/types/calendar.h"

namespace bennu {
namespace {

struct UnitDefinition {
  std::string_view names;
  Interval length;
};

constexpr auto timeUnits = std::to_array<UnitDefinition>({
    {" microsecond microseconds us usec usecs useconds ", {0, 0, 1}},
    {" millisecond milliseconds ms msec msecs mseconds ", {0, 0, 1000}},
    {" second seconds s sec secs ", {0, 0, calendar::microsPerSecond}},
    {" minute minutes m min mins ", {0, 0, calendar::microsPerMinute}},
    {" hour hours h hr hrs ", {0, 0, calendar::microsPerHour}},
    {" day days d ", {0, 1}},
    {" week weeks w ", {0, 7}},
    {" month months mon mons ", {1}},
    {" quarter qtr ", {3}},
    {" year years y yr yrs ", {12}},
    {" decade decades dec decs ", {120}},
    {" century centuries c cent ", {1200}},
    {" millennium millennia millenniums mil mils ", {12000}},
});

}  // namespace

std::optional<TimeUnit> findTimeUnit(std::string_view name) {
  if (absl::StrContains(name, ' ')) return std::nullopt;
  const std::string word = ' ' + absl::AsciiStrToLower(name) + ' ';
  for (std::size_t i = 0; i < timeUnits.size(); ++i) {
    if (absl::StrContains(timeUnits[i].names, word)) return static_cast<TimeUnit>(i);
  }
  return std::nullopt;
}

Interval intervalOf(TimeUnit unit) { return timeUnits.at(static_cast<std::size_t>(unit)).length; }

}  // namespace bennu
