#include "base/functions/like_pattern.h"

#include <bit>

#include "base/common/error.h"
#include "base/common/text.h"

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace bennu {
namespace {

constexpr char anyCharacter = '\xFF';
constexpr std::size_t noMatch = std::string_view::npos;

// Works like text.find(part). It tests sixteen positions at once for the first and the last byte,
// which is faster than a search for one byte that is common.
std::size_t findText(std::string_view text, std::string_view part) {
#ifdef __x86_64__
  // NOLINTBEGIN(portability-simd-intrinsics)
  constexpr std::size_t width = sizeof(__m128i);
  if (part.size() < 2 || text.size() + 1 < part.size() + width) return text.find(part);
  const auto matchesAt = [&](std::size_t position, char byte) {
    return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + position)),
                          _mm_set1_epi8(byte));
  };
  const std::size_t lastStart = text.size() + 1 - part.size() - width;
  for (std::size_t start = 0;; start = std::min(start + width, lastStart)) {
    auto candidates = static_cast<unsigned>(_mm_movemask_epi8(_mm_and_si128(
        matchesAt(start, part.front()), matchesAt(start + part.size() - 1, part.back()))));
    for (; candidates != 0; candidates &= candidates - 1) {
      const std::size_t position = start + std::countr_zero(candidates);
      if (text.substr(position).starts_with(part)) return position;
    }
    if (start == lastStart) return noMatch;
  }
  // NOLINTEND(portability-simd-intrinsics)
#else
  return text.find(part);
#endif
}

std::size_t nextCharacter(std::string_view text, std::size_t position) {
  ++position;
  while (position < text.size() && !text::startsCharacter(text[position])) ++position;
  return position;
}

}  // namespace

LikePattern::LikePattern(std::string_view pattern) : runs_(1) {
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '%') {
      runs_.emplace_back();
    } else if (pattern[i] == '_') {
      runs_.back().bytes.push_back(anyCharacter);
      runs_.back().hasWildcard = true;
    } else {
      // A backslash escapes only special characters, so the backslashes in a Windows path need not
      // be doubled.
      const bool escapes = pattern[i] == '\\' && i + 1 < pattern.size() &&
                           std::string_view("%_\\").find(pattern[i + 1]) != noMatch;
      runs_.back().bytes.push_back(pattern[escapes ? ++i : i]);
    }
  }
}

std::string LikePattern::withStandardEscape(std::string_view pattern, std::string_view escape) {
  if (text::countCharacters(escape) > 1) {
    fail(ErrorCode::IllegalData, "ESCAPE takes one character, not '{}'.", text::excerpt(escape));
  }
  std::string standard;
  while (!pattern.empty()) {
    const bool isEscaped = !escape.empty() && pattern.starts_with(escape);
    if (isEscaped) pattern.remove_prefix(escape.size());
    if (pattern.empty()) fail(ErrorCode::IllegalData, "A LIKE pattern ends with its escape.");
    const std::string_view character = text::firstCharacters(pattern, 1);
    if (character == "\\" || (isEscaped && (character == "%" || character == "_")))
      standard += '\\';
    standard += character;
    pattern.remove_prefix(character.size());
  }
  return standard;
}

std::string_view LikePattern::prefix() const {
  const std::string_view first = runs_.front().bytes;
  return first.substr(0, first.find(anyCharacter));
}

// Returns the number of bytes that `run` matches at the start of `text`, or noMatch.
std::size_t LikePattern::matchAtStart(const Run& run, std::string_view text) {
  if (!run.hasWildcard) return text.starts_with(run.bytes) ? run.bytes.size() : noMatch;
  std::size_t position = 0;
  for (const char wanted : run.bytes) {
    if (position == text.size()) return noMatch;
    if (wanted == anyCharacter) {
      position = nextCharacter(text, position);
    } else if (text[position++] != wanted) {
      return noMatch;
    }
  }
  return position;
}

// Advances `text` past the first match of `run`, and returns false if there is none. The first
// match is always the best, because it leaves the most text for the runs that follow.
bool LikePattern::skipPast(const Run& run, std::string_view& text) {
  if (!run.hasWildcard) {
    const std::size_t start = findText(text, run.bytes);
    if (start != noMatch) text.remove_prefix(start + run.bytes.size());
    return start != noMatch;
  }
  for (; !text.empty(); text.remove_prefix(nextCharacter(text, 0))) {
    if (const std::size_t length = matchAtStart(run, text); length != noMatch) {
      text.remove_prefix(length);
      return true;
    }
  }
  return false;
}

bool LikePattern::matchesAtEnd(const Run& run, std::string_view text) {
  if (!run.hasWildcard) return text.ends_with(run.bytes);
  std::size_t start = text.size();
  for (std::size_t left = text::countCharacters(run.bytes); left > 0 && start > 0;) {
    if (text::startsCharacter(text[--start])) --left;
  }
  return matchAtStart(run, text.substr(start)) == text.size() - start;
}

bool LikePattern::matches(std::string_view text) const {
  const std::size_t length = matchAtStart(runs_.front(), text);
  if (length == noMatch) return false;
  text.remove_prefix(length);
  if (runs_.size() == 1) return text.empty();
  for (std::size_t i = 1; i + 1 < runs_.size(); ++i) {
    if (!skipPast(runs_[i], text)) return false;
  }
  return matchesAtEnd(runs_.back(), text);
}

}  // namespace bennu
