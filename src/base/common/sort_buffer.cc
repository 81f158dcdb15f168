#include "base/common/sort_buffer.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/common/bytes.h"

namespace bennu {
namespace {

constexpr std::size_t wordSize = sizeof(std::uint64_t);
constexpr std::size_t fewEntries = 48;

// Returns the eight bytes of `key` at offset `depth` as a big-endian word, padded with zeros.
std::uint64_t wordAt(std::string_view key, std::size_t depth) {
  if (depth + wordSize <= key.size()) return loadBigEndian(key.data() + depth, wordSize);
  std::array<char, wordSize> bytes{};
  key.copy(bytes.data(), wordSize, depth);
  return loadBigEndian(bytes.data(), wordSize);
}

// Runs one stable pass of a radix sort, and then swaps `from` and `to`.
template <typename Entry, typename DigitOf>
void distribute(std::span<Entry>& from, std::span<Entry>& to, DigitOf digitOf) {
  std::array<std::size_t, 257> starts{};
  for (const Entry& entry : from) ++starts[digitOf(entry) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Entry& entry : from) to[starts[digitOf(entry)]++] = entry;
  std::swap(from, to);
}

}  // namespace

void SortBuffer::add(std::string_view key, std::string_view value) {
  entries_.push_back({.offset = static_cast<std::uint32_t>(records_.size()),
                      .keySize = static_cast<std::uint32_t>(key.size())});
  records_.append(key);
  appendSized(records_, value);
}

void SortBuffer::clear() {
  records_.clear();
  entries_.clear();
}

std::string_view SortBuffer::value(std::size_t index) const {
  std::string_view rest = records_;
  rest.remove_prefix(entries_[index].offset + entries_[index].keySize);
  return takeSized(rest);
}

// Sorts `entries` by the word at offset `depth`. Among keys with equal words, a key that ends
// sooner comes first.
void SortBuffer::sortByWord(std::span<Entry> entries, std::size_t depth,
                            std::span<Entry> spare) const {
  const auto lengthOf = [depth](const Entry& entry) {
    return std::min(entry.keySize - depth, wordSize + 1);
  };
  std::uint64_t differingBits = 0;
  bool lengthsDiffer = false;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    // After the first word, the entries no longer follow the order of the records in memory.
    constexpr std::size_t prefetchDistance = 16;
    if (i + prefetchDistance < entries.size())
      __builtin_prefetch(records_.data() + entries[i + prefetchDistance].offset + depth);
    Entry& entry = entries[i];
    entry.word = wordAt(keyOf(entry), depth);
    differingBits |= entry.word ^ entries.front().word;
    lengthsDiffer |= lengthOf(entry) != lengthOf(entries.front());
  }

  std::span<Entry> from = entries;
  std::span<Entry> to = spare.first(entries.size());
  if (lengthsDiffer) distribute(from, to, lengthOf);
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if (((differingBits >> shift) & 0xFF) == 0) continue;
    distribute(from, to, [shift](const Entry& entry) { return (entry.word >> shift) & 0xFF; });
  }
  if (from.data() != entries.data()) std::ranges::copy(from, entries.begin());
}

// Keys often share long prefixes, so they are sorted one word at a time, and only tied keys are
// sorted by their next word.
void SortBuffer::sort() {
  struct Ties {
    std::span<Entry> entries;
    std::size_t depth;
  };
  std::vector<Entry> spare(entries_.size());
  std::vector<Ties> work{{entries_, 0}};
  while (!work.empty()) {
    auto [entries, depth] = work.back();
    work.pop_back();
    if (entries.size() <= fewEntries) {
      std::ranges::sort(entries, {}, [&](const Entry& entry) {
        return std::pair(keyOf(entry).substr(depth), entry.offset);
      });
      continue;
    }
    sortByWord(entries, depth, spare);
    const auto goesOn = [&](const Entry& entry) { return entry.keySize > depth + wordSize; };
    for (auto first = entries.begin(); first != entries.end();) {
      const auto end = std::find_if(first, entries.end(), [&](const Entry& entry) {
        return entry.word != first->word || goesOn(entry) != goesOn(*first);
      });
      if (end - first > 1 && goesOn(*first)) work.push_back({{first, end}, depth + wordSize});
      first = end;
    }
  }
}

}  // namespace bennu
