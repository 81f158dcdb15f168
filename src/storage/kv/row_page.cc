#include "storage/kv/row_page.h"
#include "base/common/bytes.h"

#include <new>

namespace bennu {
namespace {

// A page is cut at this size, and may grow to twice as much before it is cut again. A commit copies
// each page that it changes, so pages are small.
constexpr std::size_t rowsInPage = 64;
constexpr std::size_t bytesInPage = std::size_t{4} << 10;
static_assert(2 * bytesInPage + RowPage::maxRowBytes <= UINT16_MAX);

constexpr std::size_t cacheLineBytes = 64;

void prefetch(const char* bytes, std::size_t size) {
  for (std::size_t at = 0; at < size; at += cacheLineBytes) __builtin_prefetch(bytes + at);
}

}  // namespace

std::size_t RowPage::countBelow(std::string_view key) const {
  if (!key.starts_with(prefix())) return key < prefix() ? 0 : size();
  key.remove_prefix(prefix().size());
  const auto head = headOf<std::uint32_t>(key);
  const std::span all(entries(), size());
  const auto isBelowKey = [&](const Entry& entry) {
    return entry.head != head ? entry.head < head : suffix(&entry - all.data()) < key;
  };
  return std::ranges::partition_point(all, isBelowKey) - all.begin();
}

void RowPage::prefetchIndex() const {
  prefetch(block_.get(), 2 * cacheLineBytes + rowsInPage * sizeof(Entry));
}

void RowPage::prefetchRows(std::size_t first, std::size_t end) const {
  const std::size_t start = entries()[first].keyAt;
  prefetch(data() + start, std::min(entries()[end].keyAt - start, bytesInPage));
}

void PageBuilder::add(std::string_view prefix, std::string_view suffix, std::string_view value) {
  const std::size_t keyAt = rows_.empty() ? 0 : rows_.back().end;
  const std::size_t valueAt = keyAt + prefix.size() + suffix.size();
  const std::size_t end = valueAt + value.size();
  if (end > bytes_.size()) bytes_.resize(std::max(2 * end, bytesInPage));
  char* out = bytes_.data() + keyAt;
  for (const std::string_view part : {prefix, suffix, value})
    out = std::ranges::copy(part, out).out;
  rows_.push_back({keyAt, valueAt, end});
}

void PageBuilder::add(const RowPage& page, std::size_t first, std::size_t end) {
  const std::string_view prefix = page.prefix();
  for (std::size_t row = first; row < end; ++row) add(prefix, page.suffix(row), page.value(row));
}

std::size_t PageBuilder::endOfPage(std::size_t first) const {
  const auto bytesUpTo = [&](std::size_t end) { return rows_[end - 1].end - rows_[first].keyAt; };
  if (rows_.size() - first < 2 * rowsInPage && bytesUpTo(rows_.size()) < 2 * bytesInPage)
    return rows_.size();
  std::size_t end = first + 1;
  while (end - first < rowsInPage && bytesUpTo(end) < bytesInPage) ++end;
  return end;
}

void PageBuilder::finish(std::string_view low, std::string_view high, std::vector<RowPage>& pages) {
  if (rows_.empty()) pages.push_back(makePage(0, 0, low, high));
  for (std::size_t first = 0; first < rows_.size();) {
    const std::size_t end = endOfPage(first);
    pages.push_back(makePage(first, end, first == 0 ? low : keyOf(first),
                             end == rows_.size() ? high : keyOf(end)));
    first = end;
  }
  rows_.clear();
}

RowPage PageBuilder::makePage(std::size_t first, std::size_t end, std::string_view low,
                              std::string_view high) const {
  using Entry = RowPage::Entry;
  const std::size_t rows = end - first;
  const std::string_view prefix = rows == 0 ? "" : commonPrefixOf(keyOf(first), keyOf(end - 1));
  const std::size_t rowBytes =
      rows == 0 ? 0 : rows_[end - 1].end - rows_[first].keyAt - rows * prefix.size();
  const std::size_t boundsEnd = sizeof(RowPage::Header) + low.size() + high.size() + prefix.size();
  const std::size_t entriesAt = (boundsEnd + sizeof(Entry) - 1) / sizeof(Entry) * sizeof(Entry);
  const std::size_t dataAt = entriesAt + (rows + 1) * sizeof(Entry);

  // The block is allocated as words, so that the header and the entries are aligned.
  using Word = std::uint64_t;
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  const auto words = std::make_shared_for_overwrite<Word[]>((dataAt + rowBytes) / sizeof(Word) + 1);
  char* block = reinterpret_cast<char*>(words.get());
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  new (block) RowPage::Header{
      narrow(dataAt + rowBytes), narrow(rows),      narrow(low.size()), narrow(high.size()),
      narrow(prefix.size()),     narrow(entriesAt), narrow(dataAt)};
  char* out = block + sizeof(RowPage::Header);
  for (const std::string_view part : {low, high, prefix}) out = std::ranges::copy(part, out).out;

  auto* entry = reinterpret_cast<Entry*>(block + entriesAt);
  std::uint16_t at = 0;
  for (std::size_t row = first; row < end; ++row) {
    const std::string_view suffix = keyOf(row).substr(prefix.size());
    const std::size_t size = rows_[row].end - rows_[row].keyAt - prefix.size();
    new (entry++)
        Entry{headOf<std::uint32_t>(suffix), at, static_cast<std::uint16_t>(at + suffix.size())};
    std::memcpy(block + dataAt + at, suffix.data(), size);
    at = static_cast<std::uint16_t>(at + size);
  }
  new (entry) Entry{0, at, at};

  RowPage page;
  page.block_ = {words, block};
  return page;
}

}  // namespace bennu
