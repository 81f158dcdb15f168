#include "storage/statistics/guideposts.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/common/bytes.h"
#include "base/common/clock.h"
#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"

namespace bennu {

Guideposts::Guideposts(std::string packed) : packed_(std::move(packed)) {
  if (packed_.size() >= sizeof(Summary)) summary_ = loadLittleEndian<Summary>(packed_.data());
  if (!isSound()) *this = Guideposts();
}

bool Guideposts::isSound() const {
  if (packed_.size() < sizeof(Summary)) return false;
  const std::size_t room = packed_.size() - sizeof(Summary);
  if (size() > room / sizeof(Entry)) return false;
  std::uint64_t keyEnd = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    if (entry(i).keyEnd <= keyEnd) return false;
    keyEnd = entry(i).keyEnd;
  }
  return keyEnd == room - size() * sizeof(Entry);
}

Guideposts::Entry Guideposts::entry(std::size_t index) const {
  return loadLittleEndian<Entry>(packed_.data() + sizeof(Summary) + index * sizeof(Entry));
}

std::string_view Guideposts::key(std::size_t index) const {
  const std::uint64_t start = index == 0 ? 0 : entry(index - 1).keyEnd;
  return {packed_.data() + sizeof(Summary) + size() * sizeof(Entry) + start,
          entry(index).keyEnd - start};
}

DataSize Guideposts::sizeBelow(std::size_t index) const {
  return index == size() ? summary_.total : entry(index).below;
}

std::size_t Guideposts::countBelow(std::string_view bound) const {
  const auto indexes = std::views::iota(std::size_t{0}, size());
  return *std::ranges::partition_point(indexes, [&](std::size_t i) { return key(i) < bound; });
}

std::size_t Guideposts::countAtOrBelow(std::string_view bound) const {
  const std::size_t below = countBelow(bound);
  return below + (below < size() && key(below) == bound ? 1 : 0);
}

DataSize Guideposts::estimate(const KeySpan& span) const {
  const auto sizeAt = [&](std::size_t passed) {
    return passed ? entry(passed - 1).below : DataSize();
  };
  const std::size_t first = countAtOrBelow(span.low);
  const std::size_t last = std::max(first, countBelow(span.high));
  // A bound that falls between two guideposts is assumed to lie halfway between them.
  const DataSize most = sizeBelow(last) - sizeAt(first);
  const DataSize least = first == last ? DataSize() : sizeAt(last) - sizeBelow(first);
  return {(most.rows + least.rows + 1) / 2, (most.bytes + least.bytes + 1) / 2};
}

Guideposts Guideposts::pack(Summary summary, const std::vector<Entry>& entries,
                            const std::string& keys) {
  summary.count = entries.size();
  std::string packed;
  appendLittleEndian(packed, summary);
  for (const Entry& each : entries) appendLittleEndian(packed, each);
  return Guideposts(packed + keys);
}

Guideposts Guideposts::without(const KeySpan& span) const {
  const std::size_t first = countBelow(span.low);
  const std::size_t end = countBelow(span.high);
  const DataSize gone = sizeBelow(end) - sizeBelow(first);
  std::vector<Entry> entries;
  std::string keys;
  for (std::size_t i = 0; i < size(); ++i) {
    if (i >= first && i < end) continue;
    keys += key(i);
    entries.push_back({i < first ? sizeBelow(i) : sizeBelow(i) - gone, keys.size()});
  }
  Summary summary = summary_;
  summary.total = summary.total - gone;
  return pack(summary, entries, keys);
}

Guideposts Guideposts::thinned(std::uint64_t width) const {
  std::vector<Entry> entries;
  std::string keys;
  for (std::size_t i = 0; i < size(); ++i) {
    if (sizeBelow(i).bytes < (entries.size() + 1) * width) continue;
    keys += key(i);
    entries.push_back({sizeBelow(i), keys.size()});
  }
  return pack(summary_, entries, keys);
}

Guideposts Guideposts::ofSize(const DataSize& total) {
  return pack({.total = total, .collectedAt = wallClockMillis()}, {}, "");
}

void GuidepostBuilder::addPost(std::string_view key) {
  keys_.append(key);
  entries_.push_back({total_, keys_.size()});
  lastPost_ = total_.bytes;
}

void GuidepostBuilder::addLeadingValue(std::string_view key) {
  std::string_view rest = key.substr(keyPrefixSize(layout_));
  takeKeyPart(rest, layout_.key.front());
  leading_ = key.substr(0, key.size() - rest.size());
  if (leadingValues_++ == 0) firstKey_ = key;
}

void GuidepostBuilder::append(const GuidepostBuilder& later) {
  if (later.total_.rows == 0) return;
  if (total_.rows == 0) firstKey_ = later.firstKey_;
  const bool sharesLeadingValue = total_.rows > 0 && later.firstKey_.starts_with(leading_);
  leadingValues_ += later.leadingValues_ - (sharesLeadingValue ? 1 : 0);
  leading_ = later.leading_;
  if (total_.rows > 0) addPost(later.firstKey_);
  for (const Guideposts::Entry& entry : later.entries_)
    entries_.push_back({total_ + entry.below, keys_.size() + entry.keyEnd});
  keys_ += later.keys_;
  lastPost_ = total_.bytes + later.lastPost_;
  total_ = total_ + later.total_;
}

Guideposts GuidepostBuilder::finish(std::uint64_t familyBytes) const {
  return Guideposts::pack({0, total_, wallClockMillis(), familyBytes, leadingValues_}, entries_,
                          keys_);
}

}  // namespace bennu
