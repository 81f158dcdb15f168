#include "base/search/folding.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/common/error.h"

namespace bennu {
namespace {

// Unicode does not decompose these into a letter and an accent, but people type them as if it did.
constexpr auto plainSpellings =
    std::to_array<std::pair<UChar32, std::u16string_view>>({{U'æ', u"ae"},
                                                            {U'đ', u"d"},
                                                            {U'ħ', u"h"},
                                                            {U'ı', u"i"},
                                                            {U'ł', u"l"},
                                                            {U'ø', u"o"},
                                                            {U'œ', u"oe"},
                                                            {U'ŧ', u"t"},
                                                            {U'’', u"'"}});

icu::UnicodeString unicodeOf(std::string_view word) {
  return icu::UnicodeString::fromUTF8({word.data(), static_cast<std::int32_t>(word.size())});
}

icu::UnicodeString normalized(const icu::UnicodeString& word,
                              const icu::Normalizer2* (*formOf)(UErrorCode&)) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* form = formOf(status);
  requireSuccess(status);
  icu::UnicodeString result = form->normalize(word, status);
  requireSuccess(status);
  return result;
}

std::string utf8Of(const icu::UnicodeString& word) {
  std::string bytes;
  word.toUTF8String(bytes);
  return bytes;
}

bool isAccent(UChar32 mark, UChar32 letter) {
  if (u_charType(mark) != U_NON_SPACING_MARK) return false;
  UErrorCode status = U_ZERO_ERROR;
  const UScriptCode script = uscript_getScript(letter, &status);
  // Russian writes ё as е, but й is a letter of its own.
  return script == USCRIPT_LATIN || script == USCRIPT_GREEK || script == USCRIPT_HEBREW ||
         script == USCRIPT_ARABIC ||
         (script == USCRIPT_CYRILLIC && (letter == UChar32{U'е'} || mark == UChar32{U'\u0301'}));
}

}  // namespace

void requireSuccess(UErrorCode status) {
  if (U_FAILURE(status) != 0)
    fail(ErrorCode::FunctionFailed, "The Unicode library failed: {}.", u_errorName(status));
}

std::string foldCase(std::string_view word) {
  return utf8Of(normalized(unicodeOf(word), icu::Normalizer2::getNFKCCasefoldInstance));
}

std::string withoutAccents(std::string_view word) {
  const icu::UnicodeString parts = normalized(unicodeOf(word), icu::Normalizer2::getNFDInstance);
  icu::UnicodeString plain;
  UChar32 letter = 0;
  for (std::int32_t at = 0; at < parts.length(); at = parts.moveIndex32(at, 1)) {
    const UChar32 character = parts.char32At(at);
    if (isAccent(character, letter)) continue;
    letter = character;
    const auto* spelling = std::ranges::find(plainSpellings, character,
                                             &std::pair<UChar32, std::u16string_view>::first);
    spelling == plainSpellings.end() ? plain.append(character) : plain.append(spelling->second);
  }
  return utf8Of(normalized(plain, icu::Normalizer2::getNFCInstance));
}

}  // namespace bennu
