// A JSON value is held as its text, checked and without spaces. Numbers and the order of members
// stay exactly as they were written.
#pragma once

#include <string>
#include <string_view>

namespace bennu::json {

// Throws 540 unless `text` is JSON.
[[nodiscard]] std::string compact(std::string_view text);

// The length of the value that `text`, which is compact, starts with.
[[nodiscard]] std::size_t sizeOfFirstValue(std::string_view text);

// Between a JSON string and the text that it stands for.
[[nodiscard]] std::string unquote(std::string_view string);
[[nodiscard]] std::string quote(std::string_view text);

}  // namespace bennu::json
