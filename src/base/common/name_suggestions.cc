#include "base/common/name_suggestions.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "base/common/text.h"

namespace bennu {
namespace {

constexpr std::size_t longestComparedName = 200;

// Returns the minimum number of insertions, deletions, replacements and swaps of adjacent
// characters that turn one name into the other.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> previous(to.size() + 1);
  std::vector<std::size_t> current(to.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = previous[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      current[j] = std::min({replaced, previous[j] + 1, current[j - 1] + 1});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) current[j] = std::min(current[j], older[j - 2] + 1);
    }
  }
  return current.back();
}

}  // namespace

std::string didYouMean(std::string_view name, std::span<const std::string> candidates) {
  if (name.size() > longestComparedName) return "";
  const std::string wanted = text::toUpperAscii(name);
  const std::string* nearest = nullptr;
  std::size_t tooFar = std::min<std::size_t>((wanted.size() + 1) / 3, 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > longestComparedName) continue;
    // Quotes appear in the suggestion, but do not count towards the distance.
    std::string bare = text::toUpperAscii(candidate);
    std::erase(bare, '"');
    const std::size_t distance = editDistance(wanted, bare);
    if (distance < tooFar) {
      tooFar = distance;
      nearest = &candidate;
    }
  }
  return nearest ? fmt::format(" Did you mean {}?", *nearest) : "";
}

}  // namespace bennu
