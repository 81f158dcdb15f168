// A search for terms, and the one rule by which a row matches it.
//
// The functions here read a row through a type that says where the query's terms occur in it:
//
//   std::uint32_t frequency(std::size_t term);
//   std::span<const std::uint32_t> positions(std::size_t term);   In ascending order.
//
// A text and an index each provide such a type, so they cannot disagree.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace bennu {

// A row matches if it matches any alternative. Phrases and terms are referred to by their positions
// in the lists, which have no duplicates.
struct TermQuery {
  struct Term {
    std::string text;
    bool isPrefix = false;  // If set, it stands for every term that starts with the text.

    auto operator<=>(const Term&) const = default;
  };
  struct Word {
    std::size_t term = 0;
    std::uint32_t offset = 0;  // The distance from the phrase's first word.

    auto operator<=>(const Word&) const = default;
  };
  struct Phrase {
    std::vector<Word> words;
    std::size_t timesWanted = 0;  // This is zero for a phrase that is only excluded.

    bool operator==(const Phrase&) const = default;
  };
  // A row must have every wanted phrase and no excluded one.
  struct Alternative {
    std::vector<std::size_t> wanted;
    std::vector<std::size_t> excluded;

    bool operator==(const Alternative&) const = default;
  };

  std::vector<Term> terms;
  std::vector<Phrase> phrases;
  std::vector<Alternative> alternatives;

  bool operator==(const TermQuery&) const = default;
};

// Calls `visit` with each position at which the phrase starts, until it returns false.
template <typename Row, typename Visit>
void forEachOccurrence(const TermQuery::Phrase& phrase, Row& row, const Visit& visit) {
  const auto rest = std::span(phrase.words).subspan(1);
  for (const std::uint32_t start : row.positions(phrase.words.front().term)) {
    const auto follows = [&](const TermQuery::Word& word) {
      return std::ranges::binary_search(row.positions(word.term), start + word.offset);
    };
    if (std::ranges::all_of(rest, follows) && !visit(start)) return;
  }
}

// Counts a phrase's occurrences, and may stop at `enough`.
template <typename Row>
[[nodiscard]] std::uint32_t frequencyOf(const TermQuery::Phrase& phrase, Row& row,
                                        std::uint32_t enough = UINT32_MAX) {
  if (phrase.words.size() == 1) return row.frequency(phrase.words.front().term);
  std::uint32_t count = 0;
  forEachOccurrence(phrase, row, [&](std::uint32_t /*start*/) { return ++count < enough; });
  return count;
}

template <typename Row>
[[nodiscard]] bool isMatch(const TermQuery& query, Row& row) {
  const auto occurs = [&](std::size_t phrase) {
    return frequencyOf(query.phrases[phrase], row, 1) > 0;
  };
  return std::ranges::any_of(query.alternatives, [&](const TermQuery::Alternative& each) {
    return std::ranges::all_of(each.wanted, occurs) && std::ranges::none_of(each.excluded, occurs);
  });
}

}  // namespace bennu
