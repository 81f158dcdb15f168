#include "base/functions/postgres/regex_syntax.h"

#include <absl/strings/str_replace.h>

#include <re2/re2.h>
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/common/bytes.h"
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
      R"(\x00-\x2F\x3A-\x40\x5B-\x5E\x60\x7B-\x7F\pM\p{Nl}\p{No}\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}\pS\pZ\pC)"},
     {R"(\b)", R"(\x08)"},
     {R"(\B)", R"(\\)"}});
constexpr auto outsideBrackets = std::to_array<Spelling>({{R"(\w)", R"([\pL\p{Nd}_])"},
                                                          {R"(\W)", R"([^\pL\p{Nd}_])"},
                                                          {R"(\y)", R"(\b)"},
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

bool startsWithWord(Text pattern) {
  if (pattern.starts_with('(')) pattern.remove_prefix(pattern.starts_with("(?:") ? 3 : 1);
  return !pattern.empty() && takeWordAtom(pattern);
}

[[noreturn]] void refuse(Text what) {
  fail(ErrorCode::NotSupported, "{} in a regular expression is not supported.", what);
}

}  // namespace

TranslatedRegex inSyntaxOfRe2(Text pattern) {
  TranslatedRegex result;
  Text lastAtom;  // The rest of the pattern, from the last part that matches a character.
  for (Text previous; !pattern.empty();) {
    if (Text("*+?})").find(pattern.front()) == Text::npos && !pattern.starts_with(R"(\M)"))
      lastAtom = pattern;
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
    if (piece == R"(\m)" || piece == R"(\M)") {
      if (!startsWithWord(piece == R"(\m)" ? pattern : lastAtom))
        refuse(R"(\m or \M that is not next to an ASCII letter, a digit or a class of them)");
      result.pattern += R"(\b)";
    } else {
      result.pattern += respelled(piece, outsideBrackets);
    }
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
