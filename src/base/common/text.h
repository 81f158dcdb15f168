// Functions on UTF-8 text. A character is a code point. Each function requires valid UTF-8 unless
// its comment says otherwise.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace bennu::text {

// Both functions accept any bytes.
[[nodiscard]] bool isAscii(std::string_view bytes);
[[nodiscard]] bool isValidUtf8(std::string_view bytes);

[[nodiscard]] inline bool startsCharacter(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0) != 0x80;
}

[[nodiscard]] std::size_t countCharacters(std::string_view text);
// Returns the first `count` characters, or the whole text if it is shorter.
[[nodiscard]] std::string_view firstCharacters(std::string_view text, std::size_t count);
[[nodiscard]] std::string reversed(std::string_view text);

// Both functions apply Unicode's one-to-one case mappings, and ignore the locale.
[[nodiscard]] std::string toUpper(std::string_view text);
[[nodiscard]] std::string toLower(std::string_view text);

// Both functions fold the case of ASCII letters only, and accept any bytes.
[[nodiscard]] std::string toUpperAscii(std::string_view text);
[[nodiscard]] bool equalsIgnoringCase(std::string_view left, std::string_view right);

[[nodiscard]] std::string_view trimLeft(std::string_view text, std::string_view unwanted = " ");
[[nodiscard]] std::string_view trimRight(std::string_view text, std::string_view unwanted = " ");
[[nodiscard]] std::string_view trimWhitespace(std::string_view text);

// Removes and returns the ASCII digits at the start of `text`.
std::string_view takeDigits(std::string_view& text);

// Returns two lower-case hex digits for each byte.
[[nodiscard]] std::string toHex(std::string_view bytes);
// Decodes hex digits. Throws IllegalData unless `digits` is an even number of hex digits.
[[nodiscard]] std::string fromHex(std::string_view digits);

// Returns `text`, truncated to a length that suits an error message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace bennu::text
