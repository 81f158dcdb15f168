#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <utf8proc.h>

#include "base/common/bytes.h"
#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/postgres/signatures.h"
#include "base/types/postgres_text.h"

namespace bennu::postgres {
namespace {

Text takeCharacter(Text& text) { return takeBytes(text, text::firstCharacters(text, 1).size()); }

std::vector<Text> charactersOf(Text text) {
  std::vector<Text> characters;
  while (!text.empty()) characters.push_back(takeCharacter(text));
  return characters;
}

int64_t lengthOf(Text text) { return static_cast<int64_t>(text::countCharacters(text)); }
Text firstOf(Text text, int64_t count) {
  return text::firstCharacters(text, std::max<int64_t>(count, 0));
}
Text afterFirst(Text text, int64_t count) { return text.substr(firstOf(text, count).size()); }

Text substringOf(Text text, int64_t start, int64_t count) {
  if (count < 0)
    failAs(states::substringError, {}, ErrorCode::ArgumentOutOfRange,
           "A substring cannot have {} characters.", count);
  return start > 0 ? firstOf(afterFirst(text, start - 1), count)
                   : firstOf(text, std::max<int64_t>(count + start, 1) - 1);
}

Text withoutCharacters(Text text, Text unwanted, bool atStart, bool atEnd) {
  const auto isUnwanted = [&](Text character) { return unwanted.find(character) != Text::npos; };
  while (atStart && !text.empty() && isUnwanted(firstOf(text, 1))) text = afterFirst(text, 1);
  while (atEnd && !text.empty()) {
    std::size_t last = text.size() - 1;
    while (last > 0 && !text::startsCharacter(text[last])) --last;
    if (!isUnwanted(text.substr(last))) break;
    text = text.substr(0, last);
  }
  return text;
}

void addTrimming(FunctionRegistry& registry, const ScalarInfo& info, bool atStart, bool atEnd) {
  define(
      registry, info, [=](Text text) { return withoutCharacters(text, " ", atStart, atEnd); },
      [=](Text text, Text unwanted) { return withoutCharacters(text, unwanted, atStart, atEnd); });
}

std::string repeated(Text text, int64_t count) {
  count = text.empty() ? 0 : std::clamp<int64_t>(count, 0, INT32_MAX);
  limits::requireValueSize(text.size() * count);
  std::string result;
  for (; count > 0; --count) result += text;
  return result;
}

void addFilling(FunctionRegistry& registry, const ScalarInfo& info, bool isOnLeft) {
  const auto fill = [=](Text text, int64_t length, Text filler) {
    const int64_t missing = std::max<int64_t>(length, 0) - lengthOf(text);
    if (missing <= 0 || filler.empty()) return std::string(firstOf(text, length));
    std::string padding(firstOf(repeated(filler, (missing - 1) / lengthOf(filler) + 1), missing));
    return isOnLeft ? padding.append(text) : padding.insert(0, text);
  };
  define(registry, info, fill, [=](Text text, int64_t length) { return fill(text, length, " "); });
}

Text pieceAt(Text text, Text separator, int64_t position) {
  if (position == 0) failArgument("The pieces of SPLIT_PART are counted from 1, or from -1.");
  if (separator.empty()) return position == 1 || position == -1 ? text : "";
  const auto pieces = absl::StrSplit(text, separator);
  if (position < 0) position += std::distance(pieces.begin(), pieces.end()) + 1;
  if (position < 1) return "";
  for (const Text piece : pieces) {
    if (--position == 0) return piece;
  }
  return "";
}

TextArray splitIntoArray(Text text, std::optional<Text> separator, std::optional<Text> null) {
  TextArray array;
  const auto add = [&](Text piece) {
    appendText(array, piece == null ? std::nullopt : std::optional(piece));
  };
  if (text.empty()) return array;
  if (!separator) {
    while (!text.empty()) add(takeCharacter(text));
  } else if (separator->empty()) {
    add(text);
  } else {
    for (const Text piece : absl::StrSplit(text, *separator)) add(piece);
  }
  return array;
}

std::string translated(Text text, Text from, Text to) {
  const std::vector<Text> originals = charactersOf(from);
  const std::vector<Text> replacements = charactersOf(to);
  std::string result;
  while (!text.empty()) {
    const Text character = takeCharacter(text);
    const std::size_t index = std::ranges::find(originals, character) - originals.begin();
    if (index == originals.size()) {
      result += character;
    } else if (index < replacements.size()) {
      result += replacements[index];
    }
  }
  return result;
}

int32_t firstCodePoint(Text text) {
  utf8proc_int32_t code = 0;
  if (!text.empty())
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
                     &code);
  return code;
}

std::string capitalised(Text text) {
  std::string result;
  bool isInWord = false;
  while (!text.empty()) {
    const Text character = takeCharacter(text);
    result += isInWord ? text::toLower(character) : text::toUpper(character);
    const utf8proc_category_t category = utf8proc_category(firstCodePoint(character));
    isInWord = (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) ||
               category == UTF8PROC_CATEGORY_ND;
  }
  return result;
}

std::string characterWithCode(int64_t code) {
  if (code < 0) failArgument("The code of a character cannot be negative.");
  if (code < 1 || code > INT32_MAX ||
      !utf8proc_codepoint_valid(static_cast<utf8proc_int32_t>(code)))
    fail(ErrorCode::LimitExceeded, "Text cannot hold a character with the code {}.", code);
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(),
          bytes.begin() + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data())};
}

std::string overlaid(Text text, Text part, int64_t start, int64_t count) {
  start = std::clamp<int64_t>(start, 0, INT32_MAX);
  return fmt::format("{}{}{}", substringOf(text, 1, start - 1), part,
                     afterFirst(text, start - 1 + std::min<int64_t>(count, INT32_MAX)));
}

// A number moves to the next unit once it would have more than four digits.
std::string prettySize(double size) {
  constexpr auto units = std::to_array<Text>({"bytes", "kB", "MB", "GB", "TB", "PB"});
  std::size_t unit = 0;
  for (; unit + 1 < units.size() && std::round(std::abs(size)) >= 10 * 1024; ++unit) size /= 1024;
  return fmt::format("{:.0f} {}", std::round(size), units.at(unit));
}

}  // namespace

void addTextFunctions(FunctionRegistry& registry) {
  define(registry, {std::string(operators::concatenate)}, [](Text left, Text right) {
    limits::requireValueSize(left.size() + right.size());
    return std::string(left).append(right);
  });
  for (const char* name : {"SUBSTR", "SUBSTRING"}) {
    define(
        registry,
        {name,
         "The characters from a position, to the end or up to a count. Positions before 1 use up "
         "the count."},
        [](Text text, int64_t start) { return afterFirst(text, std::max<int64_t>(start, 1) - 1); },
        [](Text text, int64_t start, int64_t count) { return substringOf(text, start, count); });
  }
  define(registry, {"LEFT", "The first n characters, or all but the last -n."},
         [](Text text, int64_t count) {
           return firstOf(text, count < 0 ? lengthOf(text) + count : count);
         });
  define(registry, {"RIGHT", "The last n characters, or all but the first -n."},
         [](Text text, int64_t count) {
           return afterFirst(text,
                             count < 0 ? -std::max(count, -INT64_MAX) : lengthOf(text) - count);
         });
  addTrimming(
      registry,
      {"BTRIM", "The text without spaces, or without any of the given characters, at either end."},
      true, true);
  addTrimming(registry, {"LTRIM", "BTRIM, at the start."}, true, false);
  addTrimming(registry, {"RTRIM", "BTRIM, at the end."}, false, true);
  addFilling(registry, {"LPAD", "The text, cut or filled on the left to a length."}, true);
  addFilling(registry, {"RPAD", "The text, cut or filled on the right to a length."}, false);
  define(registry, {"STRPOS", "The first position of the second text in the first, or 0."},
         [](Text text, Text wanted) {
           const std::size_t start = text.find(wanted);
           return start == Text::npos ? 0
                                      : static_cast<int32_t>(lengthOf(text.substr(0, start)) + 1);
         });
  const auto startsWith = [](Text text, Text start) { return text.starts_with(start); };
  define(registry, {"STARTS_WITH", "Whether the text starts with the second: `a ^@ b`."},
         startsWith);
  define(registry, {"^@"}, startsWith);
  define(registry,
         {"SPLIT_PART", "The nth piece between separators. A negative n counts from the end."},
         [](Text text, Text separator, int64_t position) {
           return pieceAt(text, separator, position);
         });
  define(
      registry,
      {"STRING_TO_ARRAY",
       "The pieces between separators, empty ones too. A piece equal to the third argument is "
       "NULL."},
      [](Text text, std::optional<Text> separator) { return splitIntoArray(text, separator, {}); },
      [](Text text, std::optional<Text> separator, std::optional<Text> null) {
        return splitIntoArray(text, separator, null);
      });
  define(registry, {"REPEAT", "That many copies of the text."},
         [](Text text, int64_t count) { return repeated(text, count); });
  define(registry,
         {"TRANSLATE",
          "The text with each character of the second replaced by its match in the third."},
         [](Text text, Text from, Text to) { return translated(text, from, to); });
  define(registry, {"INITCAP", "The text with each word capitalised."},
         [](Text text) { return capitalised(text); });
  define(
      registry, {"OVERLAY", "`OVERLAY(text PLACING part FROM start [FOR count])`."},
      [](Text text, Text part, int64_t start) {
        return overlaid(text, part, start, lengthOf(part));
      },
      [](Text text, Text part, int64_t start, int64_t count) {
        return overlaid(text, part, start, count);
      });
  define(registry, {"ASCII", "The code of the first character."},
         [](Text text) { return firstCodePoint(text); });
  define(registry, {"CHR", "The character with this code."},
         [](int64_t code) { return characterWithCode(code); });
  define(
      registry, {"TO_HEX", "The number in hexadecimal."},
      [](Int4 value) { return fmt::format("{:x}", static_cast<std::uint32_t>(value.value)); },
      [](int64_t value) { return fmt::format("{:x}", static_cast<std::uint64_t>(value)); });
  define(registry, {"QUOTE_IDENT", "The text as a name in SQL."},
         [](Text name) { return quoteIdentifier(name); });
  define(registry,
         {.name = "QUOTE_LITERAL",
          .summary = "The value as a string in SQL.",
          .argumentForm = ArgumentForm::Text},
         [](Text text) { return quoteLiteral(text); });
  define(registry,
         {.name = "QUOTE_NULLABLE",
          .summary = "QUOTE_LITERAL, but NULL gives the word NULL.",
          .argumentForm = ArgumentForm::Text},
         [](std::optional<Text> text) { return text ? quoteLiteral(*text) : "NULL"; });
  define(
      registry, {"PG_SIZE_PRETTY", "A number of bytes with a unit, such as `12 MB`."},
      [](const Decimal& bytes) { return prettySize(bytes.toDouble()); },
      [](double bytes) { return prettySize(bytes); });
}

}  // namespace bennu::postgres
