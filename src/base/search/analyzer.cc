#include "base/search/analyzer.h"

#include <absl/strings/ascii.h>
#include <fmt/ranges.h>
#include <libstemmer.h>
#include <unicode/brkiter.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/common/error.h"
#include "base/common/text.h"
#include "base/search/folding.h"

namespace bennu {
namespace {

// Longer words are told apart only by their first bytes, which keeps the keys of an index short.
constexpr std::size_t maxTermBytes = 240;

// Normalizing takes quadratic time in a run of marks, so no more of a word than this is looked at.
constexpr std::size_t maxWordBytes = 8 * maxTermBytes;
// French puts this space before some punctuation. Unicode's rules would keep it inside a word.
constexpr UChar32 narrowSpace = 0x202F;

// The short words that French, Italian and Catalan join to the next with an apostrophe.
constexpr auto elidedWords = std::to_array<std::string_view>(
    {"agl",   "all",   "c",      "coll",   "d",    "dagl", "dall", "degl", "dell",   "gl",
     "j",     "jusqu", "l",      "lorsqu", "m",    "n",    "negl", "nell", "puisqu", "qu",
     "quell", "quest", "quoiqu", "s",      "sugl", "sull", "t",    "un",   "v"});

std::string_view withoutElision(std::string_view word) {
  for (const std::string_view apostrophe : {"'", "’"}) {
    const std::size_t at = word.find(apostrophe);
    if (at != std::string_view::npos && std::ranges::binary_search(elidedWords, word.substr(0, at)))
      return word.substr(at + apostrophe.size());
  }
  return word;
}

bool isAsciiWordPart(char byte) { return absl::ascii_isalnum(byte) || byte == '_'; }

// Returns whether Unicode's rules keep a punctuation mark inside a word, as in "don't" and "3.14".
bool joins(char before, char mark, char after) {
  const bool isPointOrApostrophe = mark == '.' || mark == '\'';
  if (absl::ascii_isalpha(before))
    return (isPointOrApostrophe || mark == ':') && absl::ascii_isalpha(after);
  return absl::ascii_isdigit(before) && absl::ascii_isdigit(after) &&
         (isPointOrApostrophe || mark == ',' || mark == ';');
}

// Returns the character at `at`, and moves `at` past it.
UChar32 takeCharacter(std::string_view text, std::size_t& at) {
  UChar32 character = 0;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): the macro is ICU's.
  U8_NEXT_OR_FFFD(bytes, at, text.size(), character);
  return character;
}

bool isIdeographOrKana(UChar32 character) {
  return character >= 0x3000 && u_hasBinaryProperty(character, UCHAR_ALPHABETIC) != 0 &&
         (uscript_hasScript(character, USCRIPT_HAN) != 0 ||
          uscript_hasScript(character, USCRIPT_HIRAGANA) != 0 ||
          uscript_hasScript(character, USCRIPT_KATAKANA) != 0);
}

// Returns the end of the marks that start at `at`, which belong to the character before them.
std::size_t endOfMarks(std::string_view text, std::size_t at) {
  for (std::size_t next = at;
       next < text.size() &&
       u_hasBinaryProperty(takeCharacter(text, next), UCHAR_GRAPHEME_EXTEND) != 0;)
    at = next;
  return at;
}

bool isSearchable(std::string_view segment) {
  for (std::size_t at = 0; at < segment.size();) {
    const UChar32 character = takeCharacter(segment, at);
    if (u_hasBinaryProperty(character, UCHAR_POSIX_ALNUM) != 0 ||
        u_hasBinaryProperty(character, UCHAR_EMOJI_PRESENTATION) != 0)
      return true;
  }
  return false;
}

}  // namespace

struct Analyzer::Libraries {
  std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)> stemmer{nullptr, sb_stemmer_delete};
  std::unique_ptr<icu::BreakIterator> words;  // This is made for the first text that is not ASCII.
  icu::LocalUTextPointer text;
  bool hasElisions = false;

  // The result is valid until the next call.
  [[nodiscard]] std::string_view stem(std::string_view word) const {
    if (hasElisions) word = withoutElision(word);
    const sb_symbol* symbols =
        sb_stemmer_stem(stemmer.get(), reinterpret_cast<const sb_symbol*>(word.data()),
                        static_cast<int>(word.size()));
    if (!symbols) throw std::bad_alloc();
    const std::string_view result(reinterpret_cast<const char*>(symbols),
                                  sb_stemmer_length(stemmer.get()));
    return result.empty() ? word : result;
  }
};

std::string Analyzer::nameOf(std::string_view written) {
  std::string name = absl::AsciiStrToLower(written);
  if (name == standard) return name;
  std::vector<std::string_view> known{standard};
  for (const char** language = sb_stemmer_list(); *language; ++language)
    known.emplace_back(*language);
  if (std::ranges::count(known, name) == 0)
    fail(ErrorCode::IllegalData, "There is no analyzer '{}'. The analyzers are {}.",
         text::excerpt(written), fmt::join(known, ", "));
  return name;
}

// Raise the first number after any change to the rules of this folder, or to Snowball's version.
std::string Analyzer::version() { return "1 Unicode " U_UNICODE_VERSION; }

Analyzer::Analyzer(std::string_view name) : libraries_(std::make_unique<Libraries>()) {
  const std::string language = nameOf(name);
  if (language == standard) return;
  libraries_->stemmer.reset(sb_stemmer_new(language.c_str(), "UTF_8"));
  if (!libraries_->stemmer) throw std::bad_alloc();
  stems_ = true;
  libraries_->hasElisions = language == "french" || language == "italian" || language == "catalan";
  // The endings of other languages have accents. English has them only in words that people also
  // write without.
  stemsWithAccents_ = language != "english" && language != "porter";
}

Analyzer::~Analyzer() = default;

std::span<const Token> Analyzer::analyze(std::string_view text) {
  text_ = text;
  terms_.clear();
  tokens_.clear();
  nextPosition_ = 0;
  afterIdeograph_ = 0;
  if (text::isAscii(text)) {
    cutAscii(text);
    return tokens_;
  }
  while (!text.empty()) {
    const std::string_view part(text.begin(), std::ranges::find_if(text, [](char byte) {
                                  return absl::ascii_isspace(byte);
                                }));
    text::isAscii(part) ? cutAscii(part) : cutUnicode(part);
    text.remove_prefix(std::min(part.size() + 1, text.size()));
  }
  return tokens_;
}

// This gives the same words as cutAtWordBreaks(), about twenty times as fast.
void Analyzer::cutAscii(std::string_view part) {
  if (part.empty()) return;
  char* lower = terms_.allocate(part.size());
  std::ranges::transform(part, lower, [](char byte) {
    return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte;
  });
  for (std::size_t at = 0; at < part.size(); ++at) {
    if (!isAsciiWordPart(part[at])) continue;
    const std::size_t begin = at;
    while (at < part.size() &&
           (isAsciiWordPart(part[at]) ||
            (at + 1 < part.size() && joins(part[at - 1], part[at], part[at + 1]))))
      ++at;
    const std::string_view word(lower + begin, at - begin);
    if (word.find_first_not_of('_') == std::string_view::npos) continue;
    add(stems_ ? terms_.copy(libraries_->stem(word)) : word, part.substr(begin, word.size()));
  }
}

void Analyzer::cutUnicode(std::string_view part) {
  std::size_t uncut = 0;
  for (std::size_t at = 0; at < part.size();) {
    const std::size_t begin = at;
    const UChar32 first = takeCharacter(part, at);
    if (first != narrowSpace && !isIdeographOrKana(first)) continue;
    cutAtWordBreaks(part.substr(uncut, begin - uncut));
    uncut = at = endOfMarks(part, at);
    if (first == narrowSpace) continue;
    const std::string_view character = part.substr(begin, at - begin);
    if (!tokens_.empty() && afterIdeograph_ == tokens_.size() &&
        text_.data() + tokens_.back().end != character.data())
      ++nextPosition_;
    add(terms_.copy(foldCase(character.substr(0, maxWordBytes))), character);
    afterIdeograph_ = tokens_.size();
  }
  cutAtWordBreaks(part.substr(uncut));
}

void Analyzer::cutAtWordBreaks(std::string_view part) {
  if (!isSearchable(part)) return;
  auto& [stemmer, words, text, hasElisions] = *libraries_;
  UErrorCode status = U_ZERO_ERROR;
  if (!words) words.reset(icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  text.adoptInstead(utext_openUTF8(text.orphan(), part.data(), std::ssize(part), &status));
  requireSuccess(status);
  words->setText(text.getAlias(), status);
  requireSuccess(status);
  for (std::int32_t begin = 0, end = words->next(); end != icu::BreakIterator::DONE;
       begin = std::exchange(end, words->next())) {
    const std::string_view word = part.substr(begin, end - begin);
    if (isSearchable(word)) add(termOf(word), word);
  }
}

std::string_view Analyzer::termOf(std::string_view word) {
  std::string folded = foldCase(word.substr(0, maxWordBytes));
  // Unicode's rules join a mark to whatever precedes it, even to a zero byte.
  std::erase(folded, '\0');
  if (stemsWithAccents_) return terms_.copy(withoutAccents(libraries_->stem(folded)));
  const std::string plain = withoutAccents(folded);
  return terms_.copy(stems_ ? libraries_->stem(plain) : plain);
}

void Analyzer::add(std::string_view term, std::string_view word) {
  if (term.empty()) return;
  const auto begin = static_cast<std::uint32_t>(word.data() - text_.data());
  tokens_.push_back({term.substr(0, maxTermBytes), nextPosition_++, begin,
                     begin + static_cast<std::uint32_t>(word.size())});
}

}  // namespace bennu
