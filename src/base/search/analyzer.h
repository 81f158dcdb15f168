#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/arena.h"

namespace bennu {

// A word of a text.
struct Token {
  std::string_view term;  // The word as it is indexed. It is not empty, and has no zero byte.
  std::uint32_t position = 0;
  // The bytes of the text that the word came from.
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
};

// Turns text into the terms by which it is searched. It cuts at Unicode's word boundaries, folds
// case and accents, and stems if it is the analyzer of a language.
//
// Chinese and Japanese have no spaces, so each of their characters is a term, and a word is found
// as a phrase. Two such characters that are not adjacent have a gap between their positions.
//
// This class is not thread-safe.
class Analyzer {
 public:
  static constexpr std::string_view standard = "standard";

  // Returns the canonical spelling of an analyzer's name. Throws IllegalData if there is no such
  // analyzer.
  [[nodiscard]] static std::string nameOf(std::string_view written);
  // Returns a text that changes whenever the terms of some text may.
  [[nodiscard]] static std::string version();

  explicit Analyzer(std::string_view name);
  Analyzer(const Analyzer&) = delete;
  Analyzer& operator=(const Analyzer&) = delete;
  ~Analyzer();

  // Returns the words in order. They are valid until the next call.
  std::span<const Token> analyze(std::string_view text);

 private:
  struct Libraries;

  // Each of these three cuts a part of text_.
  void cutAscii(std::string_view part);
  void cutUnicode(std::string_view part);
  void cutAtWordBreaks(std::string_view part);

  [[nodiscard]] std::string_view termOf(std::string_view word);
  void add(std::string_view term, std::string_view word);

  std::unique_ptr<Libraries> libraries_;
  bool stems_ = false;
  bool stemsWithAccents_ = false;
  std::string_view text_;
  Arena terms_;
  std::vector<Token> tokens_;
  std::uint32_t nextPosition_ = 0;
  std::size_t afterIdeograph_ = 0;  // The number of tokens when the last ideograph had been added.
};

}  // namespace bennu
