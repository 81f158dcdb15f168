#include "base/types/jsonb.h"

#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>
#include <algorithm>
#include <ranges>
#include <set>

#include "base/common/bytes.h"
#include "base/common/limits.h"
#include "base/common/postgres_states.h"
#include "base/common/text.h"
#include "base/types/decimal_math.h"
#include "base/types/json_text.h"

namespace bennu::json {
namespace {

// Removes and returns one value, with the punctuation that follows it.
std::string_view takeJsonValue(std::string_view& rest) {
  const std::string_view value = rest.substr(0, sizeOfFirstValue(rest));
  rest.remove_prefix(std::min(value.size() + 1, rest.size()));
  return value;
}

// A number loses its exponent, and keeps its trailing zeros. One that DECIMAL cannot hold stays as
// it is.
std::string canonicalNumber(std::string_view number) {
  if (number.find_first_of("eE") == std::string_view::npos && !number.starts_with("-0"))
    return std::string(number);
  try {
    return decimal::parse(number).value().toString();
  } catch (const std::exception&) {
    return std::string(number);
  }
}

std::string canonicalAt(std::string_view value, int depth) {
  if (depth > limits::nesting)
    fail(ErrorCode::LimitExceeded, "JSONB is nested more than {} deep.", limits::nesting);
  std::string text;
  switch (value.front()) {
    case '{':
      for (const auto& [name, member] : sorted(membersOf(value)))
        text += ',' + quote(name) + ':' + canonicalAt(member, depth + 1);
      return text.empty() ? "{}" : text.replace(0, 1, "{") + '}';
    case '[':
      for (const std::string_view element : elementsOf(value))
        text += ',' + canonicalAt(element, depth + 1);
      return text.empty() ? "[]" : text.replace(0, 1, "[") + ']';
    case '"':
      if (value.find('\\') == std::string_view::npos) return std::string(value);
      text = unquote(value);
      if (text.find('\0') != std::string::npos)
        failAs(states::untranslatableCharacter, {}, ErrorCode::MalformedJson,
               "JSONB cannot hold \\u0000.");
      return quote(text);
    case 't':
    case 'f':
    case 'n': return std::string(value);
    default: return canonicalNumber(value);
  }
}

}  // namespace

std::vector<std::string_view> elementsOf(std::string_view array) {
  std::vector<std::string_view> elements;
  for (array = array.substr(1, array.size() - 2); !array.empty();)
    elements.push_back(takeJsonValue(array));
  return elements;
}

Members membersOf(std::string_view object) {
  Members members;
  for (object = object.substr(1, object.size() - 2); !object.empty();) {
    std::string name = unquote(takeJsonValue(object));
    members.emplace_back(std::move(name), takeJsonValue(object));
  }
  return members;
}

std::optional<std::string_view> findMember(std::string_view parent, std::string_view name) {
  std::optional<std::string_view> found;
  if (!parent.starts_with('{')) return found;
  for (parent = parent.substr(1, parent.size() - 2); !parent.empty();) {
    const std::string_view quoted = takeJsonValue(parent);
    const std::string_view value = takeJsonValue(parent);
    const bool isPlain = quoted.find('\\') == std::string_view::npos;
    if (isPlain ? quoted.substr(1, quoted.size() - 2) == name : unquote(quoted) == name)
      found = value;
  }
  return found;
}

std::optional<std::string_view> findElement(std::string_view parent, std::size_t index) {
  if (!parent.starts_with('[')) return std::nullopt;
  for (parent = parent.substr(1, parent.size() - 2); !parent.empty(); --index) {
    const std::string_view element = takeJsonValue(parent);
    if (index == 0) return element;
  }
  return std::nullopt;
}

// The key is a byte for the sign, the power of ten, and the digits from the first to the last that
// is not zero. For a negative number, all but the sign is inverted.
void appendNumberKey(std::string& key, std::string_view number) {
  const bool isNegative = absl::ConsumePrefix(&number, "-");
  std::string digits(text::takeDigits(number));
  std::int64_t power = std::ssize(digits);
  if (absl::ConsumePrefix(&number, ".")) digits += text::takeDigits(number);
  if (!number.empty()) {
    // An exponent that is out of range is read as the nearest that is in it.
    std::int32_t exponent = 0;
    (void)absl::SimpleAtoi(number.substr(1), &exponent);
    power += exponent;
  }
  const std::string_view significant = text::trimLeft(digits, "0");
  if (significant.empty()) return key.push_back('1');
  power -= std::ssize(digits) - std::ssize(significant);
  key += isNegative ? '0' : '2';
  const std::size_t start = key.size();
  appendBigEndian(key, static_cast<std::uint64_t>(power) ^ (std::uint64_t{1} << 63), sizeof power);
  key.append(text::trimRight(significant, "0")).push_back('\0');
  if (!isNegative) return;
  for (std::size_t i = start; i < key.size(); ++i) key[i] = static_cast<char>(~key[i]);
}

std::string arrayOf(const std::vector<std::string_view>& elements) {
  std::string text = "[";
  for (const std::string_view element : elements)
    text.append(text.size() > 1 ? "," : "").append(element);
  return text + ']';
}

std::string objectOf(const Members& members) {
  std::string text = "{";
  for (const auto& [name, value] : members)
    text.append(text.size() > 1 ? "," : "").append(quote(name)).append(":").append(value);
  return text + '}';
}

Members sorted(Members members) {
  std::ranges::reverse(members);
  std::ranges::stable_sort(members, {}, [](const auto& member) {
    return std::pair(member.first.size(), std::string_view(member.first));
  });
  members.erase(std::ranges::unique(members, {}, &Members::value_type::first).begin(),
                members.end());
  return members;
}

std::string canonical(std::string_view compact) { return canonicalAt(compact, 0); }

std::string spaced(std::string_view compact) {
  std::string text;
  while (!compact.empty()) {
    const char next = compact.front();
    text += takeBytes(compact, next == '"' ? sizeOfFirstValue(compact) : 1);
    if (next == ',' || next == ':') text += ' ';
  }
  return text;
}

}  // namespace bennu::json
