// A JSON value is held as validated text with no whitespace between tokens. Numbers and the order
// of members stay exactly as they were written.
#pragma once

#include <string>
#include <string_view>

namespace bennu::json {

// Returns `text` with no whitespace between tokens. Throws MalformedJson if it is not valid JSON.
[[nodiscard]] std::string compact(std::string_view text);

// Returns the length of the JSON value at the start of `text`, which must be compact.
[[nodiscard]] std::size_t sizeOfFirstValue(std::string_view text);

// These functions convert between a JSON string literal and the text that it represents.
[[nodiscard]] std::string unquote(std::string_view string);
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace bennu::json
