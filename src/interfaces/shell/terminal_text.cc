#include "interfaces/shell/terminal_text.h"

#include <fmt/format.h>
#include <utf8proc.h>

namespace bennu::shell {
namespace {

struct Character {
  std::string_view bytes;
  utf8proc_int32_t codePoint = -1;  // This is negative for a byte that is not valid UTF-8.
};

// Removes the first character from `text`, which must not be empty.
Character takeCharacter(std::string_view& text) {
  Character character;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &character.codePoint);
  character.bytes = text.substr(0, length > 0 ? length : 1);
  text.remove_prefix(character.bytes.size());
  return character;
}

bool controlsTerminal(utf8proc_int32_t codePoint) {
  const bool breaksOrOverrides = codePoint >= 0x2028 && codePoint <= 0x202E;
  const bool isolatesDirection = codePoint >= 0x2066 && codePoint <= 0x2069;
  return breaksOrOverrides || isolatesDirection ||
         utf8proc_category(codePoint) == UTF8PROC_CATEGORY_CC;
}

std::string escape(const Character& character) {
  if (character.bytes.size() > 1) return fmt::format("\\u{:04x}", character.codePoint);
  switch (character.bytes.front()) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: return fmt::format("\\x{:02x}", static_cast<unsigned char>(character.bytes.front()));
  }
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const Character character = takeCharacter(text);
    if (character.codePoint < 0 || controlsTerminal(character.codePoint)) {
      result += escape(character);
    } else {
      result += character.bytes;
    }
  }
  return result;
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) width += utf8proc_charwidth(takeCharacter(text).codePoint);
  return width;
}

std::string_view prefixOfWidth(std::string_view text, std::size_t width) {
  std::size_t used = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t size = text.size() - rest.size();
    used += utf8proc_charwidth(takeCharacter(rest).codePoint);
    if (used > width) return text.substr(0, size);
  }
  return text;
}

}  // namespace bennu::shell
