
#include <memory>

#include "base/common/error.h"
#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/regex.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"
#include "base/types/array_value.h"

namespace bennu {
namespace {

using Text = std::string_view;

// Appends `replacement`, in which $n expands to group n and a backslash escapes the next character.
void appendReplacement(std::string& out, Text replacement, std::span<const Text> parts) {
  const auto digitAt = [&](std::size_t at) {
    return at < replacement.size() ? static_cast<std::size_t>(replacement[at] - '0') : SIZE_MAX;
  };
  for (std::size_t at = 0; at < replacement.size(); ++at) {
    if (replacement[at] != '$' || digitAt(at + 1) > 9) {
      if (replacement[at] == '\\' && at + 1 < replacement.size()) ++at;
      out += replacement[at];
      continue;
    }
    std::size_t group = digitAt(++at);
    while (digitAt(at + 1) <= 9 && group * 10 + digitAt(at + 1) < parts.size())
      group = group * 10 + digitAt(++at);
    if (group >= parts.size()) fail(ErrorCode::IllegalData, "The pattern has no group {}.", group);
    out += parts[group];
    limits::requireValueSize(out.size());
  }
}

std::string replaced(Text text, const Regex& regex, Text replacement) {
  std::vector<Text> parts(replacement.find('$') == Text::npos ? 1 : regex.groups() + 1);
  std::string out;
  const Text rest = regex.forEachMatch(text, parts, [&](Text before) {
    appendReplacement(out.append(before), replacement, parts);
    limits::requireValueSize(out.size());
  });
  return out.append(rest);
}

std::string split(Text text, const Regex& regex) {
  const DataType type = DataType::arrayOf(TypeId::Varchar);
  std::string array;
  Text match;
  const Text rest = regex.forEachMatch(text, {&match, 1}, [&](Text before) {
    if (!before.empty() || !match.empty()) arrays::append(array, type, Value(before));
  });
  if (!rest.empty() || !match.empty() || text.empty()) arrays::append(array, type, Value(rest));
  return array;
}

std::optional<Text> firstMatch(Text text, const Regex& regex, std::int64_t start) {
  if (start < 0) start += static_cast<std::int64_t>(text::countCharacters(text)) + 1;
  if (start < 0) return std::nullopt;
  const std::size_t from = text::firstCharacters(text, std::max<std::int64_t>(start, 1) - 1).size();
  Text match;
  return regex.find(text, from, {&match, 1}) ? std::optional(match) : std::nullopt;
}

std::string withFlags(Text pattern, Text flags) {
  std::string prefix;
  for (const char flag : flags) {
    if (Text("icms").find(flag) == Text::npos) {
      fail(ErrorCode::IllegalData, "The flags '{}' are not among i, c, m and s.",
           text::excerpt(flags));
    }
    prefix += flag == 'c' ? "(?-i)" : fmt::format("(?{})", flag);
  }
  return prefix.append(pattern);
}

}  // namespace

void addRegexFunctions(FunctionRegistry& registry) {
  const ScalarInfo substr{"REGEXP_SUBSTR",
                          "The first match, from a position if one is given, or NULL."};
  registry.add(
      scalar(substr, [](Text text, const Regex& regex) { return firstMatch(text, regex, 1); }));
  registry.add(scalar(substr, [](Text text, const Regex& regex, std::int64_t start) {
    return firstMatch(text, regex, start);
  }));

  const ScalarInfo replace{"REGEXP_REPLACE",
                           "The text with every match removed or replaced. `$1` names a group."};
  registry.add(
      scalar(replace, [](Text text, const Regex& regex) { return replaced(text, regex, ""); }));
  registry.add(scalar(replace, [](Text text, const Regex& regex, Text replacement) {
    return replaced(text, regex, replacement);
  }));

  const ScalarInfo like{"REGEXP_LIKE",
                        "Whether the whole text matches. Flags: `i` ignores case, `c` keeps it, "
                        "`m` is multi-line, and with `s` a dot matches a newline."};
  registry.add(scalar(like, [](Text text, const Regex& regex) { return regex.matchesAll(text); }));
  registry.add(scalar(like, [known = std::string(), regex = std::optional<Regex>()](
                                Text text, Text pattern, Text flags) mutable {
    if (std::string wanted = withFlags(pattern, flags); !regex || wanted != known) {
      regex.emplace(wanted);
      known = std::move(wanted);
    }
    return regex->matchesAll(text);
  }));

  registry.add(
      scalar({"REGEXP_SPLIT", "The pieces between matches, empty ones too.", Volatility::Immutable,
              [](TypeList) { return DataType::arrayOf(TypeId::Varchar); }},
             [](Text text, const Regex& regex) { return split(text, regex); }));
}

}  // namespace bennu
