// Fuzzes patterns. An input is a byte that selects the kind of pattern, the pattern itself, a line
// break, and the text to which the pattern is applied.
#include "base/common/text.h"
#include "base/functions/number_pattern.h"
#include "base/functions/postgres/date_template.h"
#include "execution/copy/loose_dates.h"
#include "fuzzer.h"

namespace bennu::test {

void tryInput(std::string_view input) {
  const std::size_t cut = input.find('\n', 1);
  if (cut == std::string_view::npos || !text::isValidUtf8(input)) return;
  const std::string pattern(input.substr(1, cut - 1));
  const std::string_view rest = input.substr(cut + 1);
  if (input.front() % 4 == 0) {
    const NumberPattern numbers(pattern);
    (void)numbers.format(numbers.parse(rest).value_or(Decimal(Decimal::Unscaled{-1234567})));
  } else if (input.front() % 4 == 1) {
    const DatePattern dates(pattern);
    (void)dates.format(Timestamp());
    (void)dates.format(dates.parse(rest, TimeZone("Z")));
  } else if (input.front() % 4 == 2) {
    const postgres::DateTemplate dates(pattern);
    (void)dates.format(Interval());
    (void)dates.format(dates.parse(rest, TimeZone("Z")), nullptr);
  } else {
    (void)LooseDates(pattern).read(rest, /*mayBeTimeOnly=*/true);
  }
}

}  // namespace bennu::test
