#include "base/functions/postgres/regex_syntax.h"

#include <absl/strings/str_replace.h>

#include <absl/strings/match.h>
#include <absl/strings/strip.h>
#include <re2/re2.h>
#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "base/common/bytes.h"
#include "base/common/stack_guard.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"

namespace bennu::postgres {
namespace {

using Spelling = std::pair<Text, Text>;

// RE2's own classes of letters are ASCII only.
constexpr auto insideBrackets = std::to_array<Spelling>(
    {{"[:alpha:]", R"(\pL)"},
     {"[:alnum:]", R"(\pL\p{Nd})"},
     {"[:upper:]", R"(\p{Lu})"},
     {"[:lower:]", R"(\p{Ll})"},
     {R"(\w)", R"(\pL\p{Nd}_)"},
     {R"(\W)",
      R"(\x00-\x2F\x3A-\x40\x5B-\x5E\x60\x7B-\x7F\pM\p{Nl}\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po})"
      R"(\x{203F}\x{2040}\x{2054}\x{FE33}\x{FE34}\x{FE4D}-\x{FE4F}\x{FF3F}\pS\pZ\pC)"},
     {R"(\b)", R"(\x08)"},
     {R"(\B)", R"(\\)"}});
constexpr auto outsideBrackets = std::to_array<Spelling>({{R"(\w)", R"([\pL\p{Nd}_])"},
                                                          {R"(\W)", R"([^\pL\p{Nd}_])"},
                                                          {R"(\y)", R"(\b)"},
                                                          {R"(\m)", R"(\b)"},
                                                          {R"(\M)", R"(\b)"},
                                                          {R"(\Y)", R"(\B)"},
                                                          {R"(\Z)", R"(\z)"},
                                                          {R"(\b)", R"(\x08)"},
                                                          {R"(\B)", R"(\\)"}});

Text respelled(Text piece, std::span<const Spelling> spellings) {
  const auto found = std::ranges::find(spellings, piece, &Spelling::first);
  return found == spellings.end() ? piece : found->second;
}

// Removes and returns one byte, or a backslash with the byte after it.
Text takePiece(Text& pattern) {
  return takeBytes(pattern, pattern.size() > 1 && pattern.front() == '\\' ? 2 : 1);
}

// Removes a bracket expression, and calls `visit` with each of its pieces. A class such as
// [:digit:] is one piece. A bracket that comes first does not close the expression.
template <typename Visit>
void takeBrackets(Text& pattern, const Visit& visit) {
  visit(takeBytes(pattern, pattern.starts_with("[^") ? 2 : 1));
  for (bool isFirst = true; !pattern.empty(); isFirst = false) {
    constexpr std::size_t longestClass = Text("[:xdigit:]").size();
    const std::size_t classEnd =
        pattern.starts_with("[:") ? pattern.substr(0, longestClass).find(":]", 2) : Text::npos;
    const Text piece =
        classEnd == Text::npos ? takePiece(pattern) : takeBytes(pattern, classEnd + 2);
    visit(piece);
    if (piece == "]" && !isFirst) return;
  }
}

bool isQuantifier(Text piece) {
  return piece == "*" || piece == "+" || piece == "?" || piece == "}";
}

// Removes a piece or a bracket expression, and returns whether it matches only characters of words.
// Next to such an atom, the start or the end of a word is the same as RE2's boundary of a word.
bool takeWordAtom(Text& pattern) {
  static const LazyRE2 ofWord = {R"(\w|\\[wd]|\[:(alpha|alnum|upper|lower|x?digit):\])"};
  if (!pattern.starts_with('[')) return RE2::FullMatch(takePiece(pattern), *ofWord);
  bool isOfWord = true;
  takeBrackets(pattern, [&](Text piece) {
    isOfWord &= piece == "[" || piece == "]" || piece == "-" || RE2::FullMatch(piece, *ofWord);
  });
  return isOfWord;
}

// Says whether a part of a pattern begins and ends with a character of a word, wherever it matches.
struct WordEdges {
  bool atStart = false;
  bool atEnd = false;
};

WordEdges takeAlternatives(Text& pattern);

// Removes an atom or a group with its quantifier. Returns nullopt for one that matches only
// characters of words, but may match none.
std::optional<WordEdges> takeTerm(Text& pattern) {
  static const LazyRE2 quantifier = {R"((?:([*?]|\{0(?:,\d*)?\})|\+|\{\d+(?:,\d*)?\})\??)"};
  WordEdges edges;
  const bool isGroup = absl::ConsumePrefix(&pattern, "(?:") || absl::ConsumePrefix(&pattern, "(");
  if (isGroup) {
    edges = takeAlternatives(pattern);
    absl::ConsumePrefix(&pattern, ")");
  } else {
    edges.atStart = edges.atEnd = takeWordAtom(pattern);
  }
  Text optional;
  if (!RE2::Consume(&pattern, *quantifier, &optional) || optional.empty()) return edges;
  return edges.atStart && edges.atEnd ? std::nullopt : std::optional(WordEdges());
}

// Removes the terms up to a bar or a closing bracket. Throws NotSupported for a \m or a \M among
// them that could match at the other end of a word.
WordEdges takeSequence(Text& pattern) {
  checkStackDepth();
  std::optional<WordEdges> whole;
  bool needsWord = false;
  bool isSound = true;
  while (!pattern.empty() && pattern.front() != '|' && pattern.front() != ')') {
    if (absl::ConsumePrefix(&pattern, R"(\m)")) {
      needsWord = true;
    } else if (absl::ConsumePrefix(&pattern, R"(\M)")) {
      isSound &= whole && whole->atEnd;
    } else if (const std::optional<WordEdges> term = takeTerm(pattern)) {
      isSound &= !std::exchange(needsWord, false) || term->atStart;
      whole = {whole.value_or(*term).atStart, term->atEnd};
    }
  }
  if (!isSound || needsWord)
    fail(
        ErrorCode::NotSupported,
        R"(In a regular expression, \m must come before an ASCII letter, a digit or a class of them, and \M after one.)");
  return whole.value_or(WordEdges());
}

WordEdges takeAlternatives(Text& pattern) {
  WordEdges all = takeSequence(pattern);
  while (absl::ConsumePrefix(&pattern, "|")) {
    const WordEdges next = takeSequence(pattern);
    all = {all.atStart && next.atStart, all.atEnd && next.atEnd};
  }
  return all;
}

[[noreturn]] void refuse(Text what) {
  fail(ErrorCode::NotSupported, "{} in a regular expression is not supported.", what);
}

}  // namespace

TranslatedRegex inSyntaxOfRe2(Text pattern) {
  TranslatedRegex result;
  if (Text rest = pattern; absl::StrContains(rest, R"(\m)") || absl::StrContains(rest, R"(\M)"))
    takeAlternatives(rest);
  for (Text previous; !pattern.empty();) {
    if (pattern.starts_with('[')) {
      takeBrackets(pattern,
                   [&](Text piece) { result.pattern += respelled(piece, insideBrackets); });
      previous = "]";
      continue;
    }
    if (pattern.starts_with("(?=") || pattern.starts_with("(?!") || pattern.starts_with("(?<"))
      refuse("A lookahead or a lookbehind");
    const Text piece = takePiece(pattern);
    if (piece.size() == 2 && piece[1] >= '1' && piece[1] <= '9') refuse("A back reference");
    result.pattern += respelled(piece, outsideBrackets);
    result.hasLazyQuantifier |= piece == "?" && isQuantifier(previous);
    // The question mark that opens a group's options is no quantifier.
    previous = previous == "(" && piece == "?" ? "" : piece;
  }
  return result;
}

std::string regexOfSimilar(Text pattern, Text escape) {
  if (text::countCharacters(escape) > 1)
    failArgument("ESCAPE takes one character, not '{}'.", text::excerpt(escape));
  std::string regex = "^(?:";
  while (!pattern.empty()) {
    if (!escape.empty() && pattern.starts_with(escape) && pattern.size() > escape.size()) {
      pattern.remove_prefix(escape.size());
      regex.append("\\").append(takeBytes(pattern, 1));
    } else if (pattern.starts_with('[')) {
      takeBrackets(pattern, [&](Text piece) {
        // A backslash is an ordinary character unless it is the escape.
        if (piece.starts_with('\\') && escape != "\\") regex += '\\';
        regex += piece == escape ? "\\" : piece;
      });
    } else {
      regex += absl::StrReplaceAll(takeBytes(pattern, 1), {{"%", ".*"},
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

}  // namespace bennu::postgres
