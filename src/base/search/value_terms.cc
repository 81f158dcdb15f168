#include "base/search/value_terms.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <utility>

#include "base/common/bytes.h"
#include "base/common/hash.h"
#include "base/common/stack_guard.h"
#include "base/types/array_value.h"
#include "base/types/json_text.h"
#include "base/types/jsonb.h"

namespace bennu {
namespace {

// A term has no zero byte, so each byte takes seven bits of the hash.
std::string termOfHash(std::uint64_t hash) {
  std::string term(8, '\0');
  for (char& byte : term) {
    byte = static_cast<char>(hash | 0x80);
    hash >>= 7;
  }
  return term;
}

// Returns the same bytes for scalars that are equal, such as 1 and 1.0.
std::string canonicalScalar(std::string_view scalar) {
  if (scalar.starts_with('"')) return '"' + json::unquote(scalar);
  double number = 0;
  if (!absl::SimpleAtod(scalar, &number)) return std::string(scalar);
  std::string bytes = "#";
  appendLittleEndian(bytes, number == 0 ? 0.0 : number);
  return bytes;
}

void addJsonTerms(std::string_view value, std::uint64_t path, std::vector<std::string>& terms) {
  checkStackDepth();
  if (value.starts_with('{')) {
    for (const auto& [name, member] : json::membersOf(value))
      addJsonTerms(member, hashBytes(name, path), terms);
  } else if (value.starts_with('[')) {
    for (const std::string_view element : json::elementsOf(value))
      addJsonTerms(element, path, terms);
  } else {
    terms.push_back(termOfHash(hashBytes(canonicalScalar(value), path)));
  }
}

TermQuery withPhraseForEach(std::vector<std::string> terms) {
  TermQuery query;
  for (std::string& term : terms) {
    query.phrases.push_back({{{query.terms.size()}}});
    query.terms.push_back({std::move(term)});
  }
  return query;
}

}  // namespace

std::vector<std::string> termsOfValue(std::string_view value, const DataType& type) {
  std::vector<std::string> terms;
  if (type.isArray()) {
    for (const std::string_view element : arrays::split(value, type))
      terms.push_back(termOfHash(hashBytes(element)));
  } else {
    addJsonTerms(value, 0, terms);
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

TermQuery queryForAll(std::vector<std::string> terms) {
  // More terms would narrow the search very little.
  constexpr std::size_t maxTerms = 32;
  terms.resize(std::min(terms.size(), maxTerms));
  TermQuery query = withPhraseForEach(std::move(terms));
  TermQuery::Alternative& all = query.alternatives.emplace_back();
  for (std::size_t i = 0; i < query.phrases.size(); ++i) all.wanted.push_back(i);
  return query;
}

TermQuery queryForAny(std::vector<std::string> terms) {
  // Each row that is found costs a look at every term. With more than this, testing every row is as
  // quick.
  constexpr std::size_t maxTerms = 256;
  if (terms.size() > maxTerms) return queryForAll({});
  TermQuery query = withPhraseForEach(std::move(terms));
  for (std::size_t i = 0; i < query.phrases.size(); ++i)
    query.alternatives.push_back({.wanted = {i}});
  return query;
}

}  // namespace bennu
