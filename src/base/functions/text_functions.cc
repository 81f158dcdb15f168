#include "base/common/limits.h"
#include "base/common/text.h"
#include "base/functions/like_pattern.h"
#include "base/functions/operator_names.h"
#include "base/functions/registry.h"
#include "base/functions/typed_kernel.h"

namespace bennu {
namespace {

using std::int64_t;
using Text = std::string_view;

// Returns the text from the character position `start` on. Positions count from 1, a start of 0
// acts as 1, and a negative start counts from the end.
Text textFrom(Text text, int64_t start) {
  if (start < 0) {
    start += static_cast<int64_t>(text::countCharacters(text)) + 1;
    if (start < 1) return "";
  }
  const auto skipped = static_cast<std::size_t>(std::max<int64_t>(start, 1) - 1);
  return text.substr(text::firstCharacters(text, skipped).size());
}

// Returns the characters at the positions from `start` to start + count - 1, as the standard
// defines SUBSTRING. Positions before the first character use up the count.
Text textBetween(Text text, int64_t start, int64_t count) {
  if (count < 0) fail(ErrorCode::ArgumentOutOfRange, "SUBSTRING cannot take {} characters.", count);
  if (start < 1) count = std::max<int64_t>(count + start, 1) - 1;
  return text::firstCharacters(textFrom(text, std::max<int64_t>(start, 1)), count);
}

enum class Side : std::uint8_t { Left, Right };

std::optional<std::string> padded(Text text, int64_t length, Text fill, Side side) {
  if (length < 0 || fill.empty()) return std::nullopt;
  const auto wanted = static_cast<std::size_t>(length);
  const std::size_t present = text::countCharacters(text);
  if (present >= wanted) return std::string(text::firstCharacters(text, wanted));

  limits::requireValueSize(wanted);
  const std::size_t step = text::countCharacters(fill);
  std::string padding;
  for (std::size_t size = present; size < wanted; size += step)
    padding += text::firstCharacters(fill, wanted - size);
  return side == Side::Left ? padding.append(text) : padding.insert(0, text);
}

void addPadding(FunctionRegistry& registry, const ScalarInfo& info, Side side) {
  registry.add(
      scalar(info, [side](Text text, int64_t length) { return padded(text, length, " ", side); }));
  registry.add(scalar(info, [side](Text text, int64_t length, Text fill) {
    return padded(text, length, fill, side);
  }));
}

std::string replaced(Text text, Text from, Text to) {
  std::string result;
  for (std::size_t at = text.find(from); !from.empty() && at != Text::npos; at = text.find(from)) {
    limits::requireValueSize(result.append(text.substr(0, at)).append(to).size());
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

Text trimmed(Text text, Text unwanted, bool atStart, bool atEnd) {
  if (text::countCharacters(unwanted) != 1)
    fail(ErrorCode::ArgumentOutOfRange, "TRIM removes one character, and was given '{}'.",
         text::excerpt(unwanted));
  while (atStart && text.starts_with(unwanted)) text.remove_prefix(unwanted.size());
  while (atEnd && text.ends_with(unwanted)) text.remove_suffix(unwanted.size());
  return text;
}

void addTextOperators(FunctionRegistry& registry) {
  const ScalarInfo substring{std::string(operators::substringFrom)};
  registry.add(scalar(substring, [](Text text, int64_t start) {
    return textFrom(text, std::max<int64_t>(start, 1));
  }));
  registry.add(scalar(substring, [](Text text, int64_t start, int64_t count) {
    return textBetween(text, start, count);
  }));
  registry.add(scalar({std::string(operators::trim)},
                      [](Text text, Text unwanted, bool atStart, bool atEnd) {
                        return trimmed(text, unwanted, atStart, atEnd);
                      }));
  registry.add(scalar({std::string(operators::concatenate)}, [](std::optional<Text> left,
                                                                std::optional<Text> right) {
    std::optional<std::string> joined;
    limits::requireValueSize(left.value_or("").size() + right.value_or("").size());
    if (left || right) joined.emplace(left.value_or("")) += right.value_or("");
    return joined;
  }));
  registry.add(scalar({std::string(operators::like)},
                      [](Text text, const LikePattern& pattern) { return pattern.matches(text); }));
  registry.add(scalar({std::string(operators::likeEscape)}, [](Text pattern, Text escape) {
    return LikePattern::withStandardEscape(pattern, escape);
  }));
}

}  // namespace

void addTextFunctions(FunctionRegistry& registry) {
  addTextOperators(registry);

  for (const char* name : {"SUBSTR", "SUBSTRING"}) {
    const ScalarInfo substr{name,
                            "The characters from a position, to the end or up to a count. A "
                            "negative position counts from the end."};
    registry.add(scalar(substr, [](Text text, int64_t start) { return textFrom(text, start); }));
    registry.add(scalar(substr, [](Text text, int64_t start, int64_t count) {
      return text::firstCharacters(textFrom(text, start), std::max<int64_t>(count, 0));
    }));
  }
  addPadding(registry, {"LPAD", "The text, cut or filled on the left to a length."}, Side::Left);
  addPadding(registry, {"RPAD", "The text, cut or filled on the right to a length."}, Side::Right);
  const ScalarInfo replace{
      "REPLACE", "The text with each copy of the second removed, or replaced by the third."};
  registry.add(scalar(replace, [](Text text, Text from) { return replaced(text, from, ""); }));
  registry.add(
      scalar(replace, [](Text text, Text from, Text to) { return replaced(text, from, to); }));

  for (const char* name : {"LENGTH", "CHAR_LENGTH", "CHARACTER_LENGTH"}) {
    registry.add(scalar({name, "The number of characters."}, [](Text text) {
      return static_cast<std::int32_t>(text::countCharacters(text));
    }));
  }
  registry.add(scalar({"INSTR", "The first position of the second text in the first, or 0."},
                      [](Text text, Text wanted) {
                        const std::size_t start = text.find(wanted);
                        if (start == Text::npos) return 0;
                        return static_cast<int>(text::countCharacters(text.substr(0, start))) + 1;
                      }));
  registry.add(scalar({"REVERSE", "The characters, not the bytes, in reverse order."},
                      [](Text text) { return text::reversed(text); }));
  registry.add(
      scalar({"UPPER", "The text in upper case."}, [](Text text) { return text::toUpper(text); }));
  registry.add(
      scalar({"LOWER", "The text in lower case."}, [](Text text) { return text::toLower(text); }));
  registry.add(scalar({"TRIM", "The text without spaces at either end."},
                      [](Text text) { return text::trimLeft(text::trimRight(text)); }));
  registry.add(scalar({"LTRIM", "The text without leading spaces."},
                      [](Text text) { return text::trimLeft(text); }));
  registry.add(scalar({"RTRIM", "The text without trailing spaces."},
                      [](Text text) { return text::trimRight(text); }));
}

}  // namespace bennu
