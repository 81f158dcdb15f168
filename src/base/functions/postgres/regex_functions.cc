#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/functions/regex.h"

namespace bennu::postgres {
namespace {

// Rewrites one of PostgreSQL's regular expressions in RE2's syntax, in which the classes of
// characters are ASCII only.
std::string inSyntaxOfRe2(Text pattern) {
  constexpr auto anywhere = std::to_array<std::pair<Text, Text>>({{"[:alpha:]", R"(\pL)"},
                                                                  {"[:alnum:]", R"(\pL\p{Nd})"},
                                                                  {"[:upper:]", R"(\p{Lu})"},
                                                                  {"[:lower:]", R"(\p{Ll})"},
                                                                  {R"(\y)", R"(\b)"},
                                                                  {R"(\m)", R"(\b)"},
                                                                  {R"(\M)", R"(\b)"},
                                                                  {R"(\Y)", R"(\B)"},
                                                                  {R"(\Z)", R"(\z)"},
                                                                  {R"(\b)", R"(\x08)"},
                                                                  {R"(\B)", R"(\\)"},
                                                                  {R"(\W)", R"([^\pL\p{Nd}_])"}});
  std::string result;
  for (bool isInClass = false; !pattern.empty();) {
    const auto* known = std::ranges::find_if(
        anywhere, [&](const auto& each) { return pattern.starts_with(each.first); });
    Text piece = pattern.substr(0, pattern.starts_with('\\') ? 2 : 1);
    if (isInClass && pattern.starts_with("[:"))
      piece = pattern.substr(0, pattern.find(":]") == Text::npos ? 1 : pattern.find(":]") + 2);
    if (piece.size() == 2 && piece[1] >= '1' && piece[1] <= '9')
      fail(ErrorCode::NotSupported, "A back reference in a regular expression is not supported.");
    if (!isInClass &&
        (pattern.starts_with("(?=") || pattern.starts_with("(?!") || pattern.starts_with("(?<")))
      fail(ErrorCode::NotSupported,
           "A lookahead or a lookbehind in a regular expression is not supported.");
    if (piece == R"(\w)") {
      result += isInClass ? R"(\pL\p{Nd}_)" : R"([\pL\p{Nd}_])";
    } else {
      result += known != anywhere.end() && known->first == piece && !(isInClass && piece == R"(\W)")
                    ? known->second
                    : piece;
    }
    if (piece == "[" || piece == "]") isInClass = piece == "[";
    pattern.remove_prefix(piece.size());
  }
  return result;
}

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
    // The longest match wins, unless a quantifier asks for the shortest.
    static const LazyRE2 lazyQuantifier = {R"([^\\(][*+?}]\?)"};
    regex_.emplace(
        prefix + (flags.find('q') == Text::npos ? inSyntaxOfRe2(pattern) : RE2::QuoteMeta(pattern)),
        !RE2::PartialMatch(pattern, *lazyQuantifier));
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

std::string regexOfSimilar(Text pattern, Text escape) {
  if (text::countCharacters(escape) > 1)
    failArgument("ESCAPE takes one character, not '{}'.", text::excerpt(escape));
  std::string regex = "^(?:";
  for (bool isInClass = false; !pattern.empty(); pattern.remove_prefix(1)) {
    const char character = pattern.front();
    if (!escape.empty() && pattern.starts_with(escape) && pattern.size() > escape.size()) {
      pattern.remove_prefix(escape.size());
      regex.append("\\").append(1, pattern.front());
    } else if (isInClass || character == '[') {
      regex += character == '\\' ? R"(\\)" : std::string(1, character);
      isInClass = character != ']';
    } else {
      regex += absl::StrReplaceAll(Text(&character, 1), {{"%", ".*"},
                                                         {"_", "."},
                                                         {"(", "(?:"},
                                                         {".", R"(\.)"},
                                                         {"^", R"(\^)"},
                                                         {"$", R"(\$)"},
                                                         {"\\", R"(\\)"}});
    }
  }
  return regex + ")$";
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
