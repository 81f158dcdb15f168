#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/regex_syntax.h"
#include "base/functions/postgres/signatures.h"
#include "base/functions/regex.h"

namespace bennu::postgres {
namespace {

// Compiles a pattern with its flags, and does so again only when either changes.
class RegexCache {
 public:
  const Regex& get(Text pattern, Text flags = "") {
    if (regex_ && pattern == pattern_ && flags == flags_) return *regex_;
    std::string prefix = "(?s)";
    for (const char flag : flags) {
      if (Text("gicsnmq").find(flag) == Text::npos)
        failArgument("'{}' is not among the flags g, i, c, s, n, m and q.", flag);
      if (flag == 'i' || flag == 'c') prefix += flag == 'i' ? "(?i)" : "(?-i)";
      if (flag == 'n' || flag == 'm') prefix += "(?m-s)";
    }
    const TranslatedRegex translated = flags.find('q') == Text::npos
                                           ? inSyntaxOfRe2(pattern)
                                           : TranslatedRegex{RE2::QuoteMeta(pattern)};
    // The longest match wins, unless a quantifier asks for the shortest.
    regex_.emplace(prefix + translated.pattern, !translated.hasLazyQuantifier);
    pattern_ = pattern;
    flags_ = flags;
    return *regex_;
  }

 private:
  std::optional<Regex> regex_;
  std::string pattern_;
  std::string flags_;
};

bool isGlobal(Text flags) { return flags.find('g') != Text::npos; }

// A group that took no part in a match has no data, so the text must have some.
Text withData(Text text) { return text.data() ? text : ""; }

std::string replacedIn(Text text, const Regex& regex, Text replacement, bool replacesAll) {
  std::vector<Text> parts(regex.groups() + 1);
  std::string result;
  const auto replace = [&](Text before) {
    result += before;
    for (std::size_t i = 0; i < replacement.size(); ++i) {
      const char next =
          replacement[i] == '\\' && i + 1 < replacement.size() ? replacement[i + 1] : '\0';
      if (next == '&' || (next >= '1' && next <= '9')) {
        const std::size_t group = next == '&' ? 0 : next - '0';
        result += group < parts.size() ? parts[group] : "";
        ++i;
      } else {
        result += replacement[next == '\\' ? ++i : i];
      }
      limits::requireValueSize(result.size());
    }
  };
  if (replacesAll) {
    const Text rest = regex.forEachMatch(text, parts, replace);
    return result.append(rest);
  }
  if (!regex.find(text, 0, parts)) return std::string(text);
  const auto start = static_cast<std::size_t>(parts[0].data() - text.data());
  replace(text.substr(0, start));
  return result.append(text.substr(start + parts[0].size()));
}

TextArray groupsOf(std::span<const Text> parts) {
  TextArray groups;
  for (const Text part : parts.subspan(parts.size() > 1 ? 1 : 0))
    appendText(groups, part.data() ? std::optional(part) : std::nullopt);
  return groups;
}

std::optional<TextArray> firstGroups(Text text, const Regex& regex, Text flags) {
  if (isGlobal(flags)) failArgument("REGEXP_MATCH does not take the flag g. Use REGEXP_MATCHES.");
  std::vector<Text> parts(regex.groups() + 1);
  return regex.find(text, 0, parts) ? std::optional(groupsOf(parts)) : std::nullopt;
}

// Each element of the result holds the bytes of an array.
Tagged<TypeId::Varbinary, std::string, true> allGroups(Text text, const Regex& regex, Text flags) {
  std::vector<Text> parts(regex.groups() + 1);
  std::string matches;
  (void)regex.forEachMatch(text, parts, [&](Text /*before*/) {
    if (matches.empty() || isGlobal(flags))
      arrays::append(matches, DataType::arrayOf(TypeId::Varbinary), Value(groupsOf(parts).value));
    limits::requireValueSize(matches.size());
  });
  return {matches};
}

TextArray splitAtMatches(Text text, const Regex& regex, Text /*flags*/) {
  TextArray pieces;
  Text match;
  std::size_t start = 0;
  (void)regex.forEachMatch(text, {&match, 1}, [&](Text /*before*/) {
    const auto at = static_cast<std::size_t>(match.data() - text.data());
    if (match.empty() && (at == start || at == text.size())) return;
    appendText(pieces, text.substr(start, at - start));
    start = at + match.size();
  });
  appendText(pieces, text.substr(start));
  return pieces;
}

// Adds a function of a text and a pattern, both with and without flags.
template <typename Body>
void addWithFlags(FunctionRegistry& registry, const ScalarInfo& info, Body body) {
  define(
      registry, info,
      [=, cache = RegexCache()](Text text, Text pattern) mutable {
        return body(withData(text), cache.get(pattern), "");
      },
      [=, cache = RegexCache()](Text text, Text pattern, Text flags) mutable {
        return body(withData(text), cache.get(pattern, flags), flags);
      });
}

std::optional<Text> matchedPart(Text text, const Regex& regex, std::size_t group) {
  std::array<Text, 2> parts;
  const bool isFound = regex.find(withData(text), 0, std::span(parts).first(group + 1));
  return isFound && parts.at(group).data() ? std::optional(parts.at(group)) : std::nullopt;
}

}  // namespace

void addRegexFunctions(FunctionRegistry& registry) {
  const RegexCache empty;
  define(registry, {std::string(operators::matches)},
         [cache = empty](Text text, Text pattern) mutable {
           return cache.get(pattern).matchesPart(text);
         });
  define(registry, {std::string(operators::matchesIgnoringCase)},
         [cache = empty](Text text, Text pattern) mutable {
           return cache.get(pattern, "i").matchesPart(text);
         });
  addWithFlags(
      registry,
      {"REGEXP_LIKE",
       "Whether any part of the text matches, as `~` tests. The flag `i` ignores case, and `n` is "
       "multi-line."},
      [](Text text, const Regex& regex, Text /*flags*/) { return regex.matchesPart(text); });
  addWithFlags(registry, {"REGEXP_MATCH", "The groups of the first match, or the match itself."},
               firstGroups);
  addWithFlags(registry, {"~REGEXP_MATCHES"}, allGroups);
  addWithFlags(registry, {"REGEXP_SPLIT_TO_ARRAY", "The pieces between matches."}, splitAtMatches);
  define(
      registry,
      {"REGEXP_REPLACE",
       "The text with its first match replaced, or every match with the flag `g`. `\\1` names a "
       "group."},
      [cache = empty](Text text, Text pattern, Text replacement) mutable {
        return replacedIn(withData(text), cache.get(pattern), replacement, false);
      },
      [cache = empty](Text text, Text pattern, Text replacement, Text flags) mutable {
        return replacedIn(withData(text), cache.get(pattern, flags), replacement, isGlobal(flags));
      });
  define(registry, {"REGEXP_SUBSTR", "The first match, or NULL."},
         [cache = empty](Text text, Text pattern) mutable {
           return matchedPart(text, cache.get(pattern), 0);
         });
  define(registry, {"REGEXP_COUNT", "The number of matches."},
         [cache = empty](Text text, Text pattern) mutable {
           int32_t count = 0;
           Text match;
           (void)cache.get(pattern).forEachMatch(text, {&match, 1},
                                                 [&](Text /*before*/) { ++count; });
           return count;
         });
  define(registry,
         {"SUBSTRING",
          "The first group of the first match of a regular expression, or the match itself."},
         [cache = empty](Text text, Text pattern) mutable {
           const Regex& regex = cache.get(pattern);
           return matchedPart(text, regex, std::min<std::size_t>(regex.groups(), 1));
         });
  define(
      registry, {"SIMILAR_TO_ESCAPE", "The regular expression for a pattern of SIMILAR TO."},
      [](Text pattern) { return regexOfSimilar(pattern, "\\"); },
      [](Text pattern, Text escape) { return regexOfSimilar(pattern, escape); });
}

}  // namespace bennu::postgres
