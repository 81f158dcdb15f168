// PostgreSQL's text form of each type. Casts, COPY and the protocol all use it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/types/data_type.h"
#include "base/types/time_zone.h"
#include "base/types/value.h"
#include "base/types/vector.h"

namespace bennu::postgres {

// The settings of a session that the text of a value depends on.
struct Style {
  std::string zoneName = "UTC";  // The name under which TimeZone knows `zone`.
  TimeZone zone{zoneName};
  bool hasIsoIntervals = false;
  int extraFloatDigits = 1;
  bool hasNanoseconds = false;  // PostgreSQL itself has only microseconds.
};

[[nodiscard]] const Style& defaultStyle();

// Reads text as a value of `type`, apart from its length, its scale and the range of a small
// integer. Throws IllegalData or MalformedJson if the text is no such value.
[[nodiscard]] Value parseText(std::string_view text, const DataType& type, const Style& style);
// Accepts "true", "yes", "on" and "1", their opposites, and any start of one that is unambiguous.
[[nodiscard]] std::optional<bool> parseBoolean(std::string_view text);

// The value must not be NULL.
void appendText(std::string& out, const Vector& values, std::size_t row, const DataType& type,
                const Style& style);
[[nodiscard]] std::string formatText(const Value& value, const DataType& type, const Style& style);

// These quote text as a string literal and, if it needs that, as a name or an element of an array.
[[nodiscard]] std::string quoteIdentifier(std::string_view name);
[[nodiscard]] std::string quoteLiteral(std::string_view text);
[[nodiscard]] std::string quoteElement(std::string_view text);

}  // namespace bennu::postgres
