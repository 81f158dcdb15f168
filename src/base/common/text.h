// UTF-8 text. A character is a code point. Unless it says otherwise, a function requires valid
// text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bennu::text {

[[nodiscard]] bool isValidUtf8(std::string_view bytes);

[[nodiscard]] inline bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

[[nodiscard]] std::size_t countCharacters(std::string_view text);
// The first `count` characters, or all of a shorter text.
[[nodiscard]] std::string_view firstCharacters(std::string_view text, std::size_t count);
[[nodiscard]] std::string reversed(std::string_view text);

// Unicode's one-to-one mappings, with no locale.
[[nodiscard]] std::string toUpper(std::string_view text);
[[nodiscard]] std::string toLower(std::string_view text);

// These two fold only A to Z, and take any bytes.
[[nodiscard]] std::string toUpperAscii(std::string_view text);
[[nodiscard]] bool equalsIgnoringCase(std::string_view left, std::string_view right);

[[nodiscard]] std::string_view trimLeft(std::string_view text, std::string_view unwanted = " ");
[[nodiscard]] std::string_view trimRight(std::string_view text, std::string_view unwanted = " ");
[[nodiscard]] std::string_view trimWhitespace(std::string_view text);

// Two lower-case digits for each byte.
[[nodiscard]] std::string toHex(std::string_view bytes);
// Requires an even number of hex digits.
[[nodiscard]] std::string fromHex(std::string_view digits);

// `text`, cut to a length that suits an error message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace bennu::text
