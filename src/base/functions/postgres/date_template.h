// The templates of PostgreSQL's TO_CHAR, TO_DATE and TO_TIMESTAMP, such as 'YYYY-MM-DD HH24:MI'.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <bennu/interval.h>
#include "base/types/parsed_from_text.h"
#include "base/types/time_zone.h"

namespace bennu::postgres {

class DateTemplate : public ParsedFromText {
 public:
  // A keyword with its modifiers, or literal text if `keyword` is empty.
  struct Item {
    std::string_view keyword;  // The keyword in upper case.
    std::string text;          // The keyword as it was written, or the literal text.
    std::size_t width = 0;     // The usual number of digits, which is zero for a word.
    bool isTrimmed = false;    // Whether the prefix FM suppresses the padding.
    std::string ordinal;       // The suffix TH or th, if there is one.
  };

  explicit DateTemplate(std::string_view text);

  // With a zone, `time` is an instant, and otherwise it is a local time.
  [[nodiscard]] std::string format(const Timestamp& time, const TimeZone* zone) const;
  [[nodiscard]] std::string format(const Interval& interval) const;

  // Returns the instant that the text names in `zone`. It is defined in date_template_reader.cc.
  [[nodiscard]] Timestamp parse(std::string_view text, const TimeZone& zone) const;

 private:
  std::vector<Item> items_;
};

// Returns "st", "nd", "rd" or "th", in the case of `model`.
[[nodiscard]] std::string ordinalSuffix(std::int64_t number, std::string_view model);

}  // namespace bennu::postgres
