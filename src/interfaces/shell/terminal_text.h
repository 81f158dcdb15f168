// Text as a terminal shows it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bennu::shell {

// `text`, with an escape such as \n, \x1b or \u202e in place of whatever could move the cursor or
// reorder the line: control characters, direction overrides and bytes that are not UTF-8.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] inline bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

// How many columns `text` takes. Requires text that came from printable().
[[nodiscard]] std::size_t displayWidth(std::string_view text);

// As much of its start as fits in so many columns.
[[nodiscard]] std::string_view prefixOfWidth(std::string_view text, std::size_t width);

}  // namespace bennu::shell
