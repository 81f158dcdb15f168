#include "base/schema/names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/common/text.h"

namespace bennu {

std::string QualifiedName::toString() const { return schema.empty() ? name : schema + '.' + name; }

std::string QualifiedName::toSql() const {
  return schema.empty() ? quoteIfNeeded(name) : quoteIfNeeded(schema) + '.' + quoteIfNeeded(name);
}

std::string quoteIfNeeded(std::string_view name) {
  const auto isNamePart = [](unsigned char byte) {
    return absl::ascii_isalnum(byte) || byte == '_' || byte >= 0x80;
  };
  const bool isPlain = !name.empty() && absl::ascii_isalpha(name.front()) &&
                       std::ranges::all_of(name, isNamePart) && text::toUpper(name) == name;
  return isPlain ? std::string(name) : '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

}  // namespace bennu
