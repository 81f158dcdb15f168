#include "base/common/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/common/error.h"

namespace bennu::text {
namespace {

// Removes and returns the first character. The result is negative if the bytes are not UTF-8.
utf8proc_int32_t takeCharacter(std::string_view& text) {
  utf8proc_int32_t character = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return character;
}

std::string mapCharacters(std::string_view text, utf8proc_int32_t (*map)(utf8proc_int32_t)) {
  std::string mapped;
  mapped.reserve(text.size());
  while (!text.empty()) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    const auto length = utf8proc_encode_char(map(takeCharacter(text)), encoded.data());
    mapped.append(encoded.begin(), encoded.begin() + length);
  }
  return mapped;
}

}  // namespace

bool isAscii(std::string_view bytes) {
  unsigned char seen = 0;
  for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
  return seen < 0x80;
}

bool isValidUtf8(std::string_view bytes) {
  if (isAscii(bytes)) return true;
  while (!bytes.empty()) {
    if (takeCharacter(bytes) < 0) return false;
  }
  return true;
}

std::size_t countCharacters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

std::string_view firstCharacters(std::string_view text, std::size_t count) {
  if (count >= text.size()) return text;
  for (std::size_t end = 0; end < text.size(); ++end) {
    if (startsCharacter(text[end]) && count-- == 0) return text.substr(0, end);
  }
  return text;
}

std::string reversed(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  std::size_t end = text.size();
  for (std::size_t start = end; start-- > 0;) {
    if (!startsCharacter(text[start])) continue;
    result.append(text.substr(start, end - start));
    end = start;
  }
  return result;
}

std::string toUpper(std::string_view text) {
  return isAscii(text) ? absl::AsciiStrToUpper(text) : mapCharacters(text, utf8proc_toupper);
}

std::string toLower(std::string_view text) {
  return isAscii(text) ? absl::AsciiStrToLower(text) : mapCharacters(text, utf8proc_tolower);
}

std::string toUpperAscii(std::string_view text) { return absl::AsciiStrToUpper(text); }

bool equalsIgnoringCase(std::string_view left, std::string_view right) {
  return absl::EqualsIgnoreCase(left, right);
}

std::string_view trimLeft(std::string_view text, std::string_view unwanted) {
  return text.substr(std::min(text.find_first_not_of(unwanted), text.size()));
}

std::string_view trimRight(std::string_view text, std::string_view unwanted) {
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string_view trimWhitespace(std::string_view text) { return absl::StripAsciiWhitespace(text); }

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, absl::ascii_isdigit));
  text.remove_prefix(digits.size());
  return digits;
}

std::string toHex(std::string_view bytes) { return absl::BytesToHexString(bytes); }

std::string fromHex(std::string_view digits) {
  std::string bytes;
  if (!absl::HexStringToBytes(digits, &bytes)) {
    fail(ErrorCode::IllegalData, "'{}' is not pairs of hex digits.", excerpt(digits));
  }
  return bytes;
}

std::string excerpt(std::string_view text) {
  const std::string_view start = firstCharacters(text, 60);
  return start.size() == text.size() ? std::string(text) : std::string(start) + "...";
}

}  // namespace bennu::text
