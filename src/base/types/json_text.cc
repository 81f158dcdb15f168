#include "base/types/json_text.h"

#include <nlohmann/json.hpp>

#include "base/common/error.h"
#include "base/common/text.h"

namespace bennu::json {
namespace {

using Json = nlohmann::json;

std::size_t endOfString(std::string_view text, std::size_t opening) {
  std::size_t at = opening + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

}  // namespace

std::string compact(std::string_view text) {
  // The parser would treat a zero byte as the end of the input, and would skip a byte order mark,
  // so both are handled here.
  if (text.starts_with("\uFEFF")) text.remove_prefix(3);
  if (text.find('\0') != std::string_view::npos || !Json::accept(text)) {
    fail(ErrorCode::MalformedJson, "'{}' is not JSON.", text::excerpt(text));
  }

  std::string kept;
  kept.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    while (at < text.size() && text[at] > ' ')
      at = text[at] == '"' ? endOfString(text, at) : at + 1;
    kept += text.substr(start, at - start);
  }
  return kept;
}

std::size_t sizeOfFirstValue(std::string_view text) {
  std::size_t depth = 0;
  std::size_t at = 0;
  while (at < text.size()) {
    const char next = text[at];
    const bool closes = next == '}' || next == ']';
    if (depth == 0 && (closes || next == ',' || next == ':')) break;
    if (closes) --depth;
    if (next == '{' || next == '[') ++depth;
    at = next == '"' ? endOfString(text, at) : at + 1;
  }
  return at;
}

std::string unquote(std::string_view string) {
  if (string.find('\\') != std::string_view::npos) return Json::parse(string).get<std::string>();
  return std::string(string.substr(1, string.size() - 2));
}

std::string quote(std::string_view text) { return Json(text).dump(); }

}  // namespace bennu::json
