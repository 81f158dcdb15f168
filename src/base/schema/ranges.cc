#include "base/schema/ranges.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <utility>

namespace bennu {

std::vector<Range>::const_iterator Ranges::firstEndingAbove(std::string_view value) const {
  return std::ranges::partition_point(
      list, [&](const Range& range) { return !range.high.empty() && range.high <= value; });
}

const Range* Ranges::find(RangeId id) const {
  const auto found = std::ranges::find(list, id, &Range::id);
  return found == list.end() ? nullptr : &*found;
}

Range* Ranges::find(RangeId id) { return const_cast<Range*>(std::as_const(*this).find(id)); }

bool Ranges::hasArchive() const { return std::ranges::any_of(list, &Range::isArchived); }

std::uint64_t Ranges::archivedRows() const {
  std::uint64_t rows = 0;
  for (const Range& range : list) rows += range.archivedRows;
  return rows;
}

std::string Ranges::describeNear(std::string_view value) const {
  if (list.empty()) return "It has no ranges.";
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(std::ssize(list), 12);
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(
      firstEndingAbove(value) - list.begin() - count / 2, 0, std::ssize(list) - count);
  std::vector<std::string_view> texts;
  for (const Range& range : std::span(list).subspan(first, count)) texts.push_back(range.text);
  return fmt::format("Its {}ranges are: {}.", count < std::ssize(list) ? "nearest " : "",
                     fmt::join(texts, "; "));
}

}  // namespace bennu
