// Escapes and measures text for display on a terminal.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bennu::shell {

// Returns `text` with an escape such as \n, \x1b or \u202e in place of anything that could move the
// cursor or reorder the line: control characters, direction overrides and invalid UTF-8.
[[nodiscard]] std::string printable(std::string_view text);

// Returns whether `byte` is the first byte of a UTF-8 character.
[[nodiscard]] inline bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

// Returns the number of terminal columns that `text` takes. Requires text from printable().
[[nodiscard]] std::size_t displayWidth(std::string_view text);

// Returns the longest prefix of `text` that fits in `width` terminal columns.
[[nodiscard]] std::string_view prefixOfWidth(std::string_view text, std::size_t width);

}  // namespace bennu::shell
