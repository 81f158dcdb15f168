// Removes the differences between spellings of a word that a search ignores.
#pragma once

#include <unicode/utypes.h>

#include <string>
#include <string_view>

namespace bennu {

// Applies Unicode's NFKC_Casefold, which also unifies ligatures and full-width forms.
[[nodiscard]] std::string foldCase(std::string_view word);

// Removes accents from a word whose case is folded. Marks that make another letter stay, such as
// the vowel signs of Hindi.
[[nodiscard]] std::string withoutAccents(std::string_view word);

// Throws if a call of ICU has failed.
void requireSuccess(UErrorCode status);

}  // namespace bennu
