#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bennu {

[[nodiscard]] inline std::string_view commonPrefixOf(std::string_view one, std::string_view other) {
  return one.substr(0, std::ranges::mismatch(one, other).in1 - one.begin());
}

// A page of the row cache: every row of one span of keys, in one immutable block of memory. Copies
// of a RowPage share the block.
class RowPage {
 public:
  // The largest key and value, together, that a page takes.
  static constexpr std::size_t maxRowBytes = std::size_t{16} << 10;

  RowPage() = default;
  explicit operator bool() const { return block_ != nullptr; }

  // The page covers the keys from low() up to, but not including, high().
  [[nodiscard]] std::string_view low() const {
    return {block_.get() + sizeof(Header), header().lowSize};
  }
  [[nodiscard]] std::string_view high() const { return {low().end(), header().highSize}; }

  [[nodiscard]] std::size_t size() const { return header().rows; }
  // Returns the memory that the page takes, with its share of the directory.
  [[nodiscard]] std::size_t bytesHeld() const { return header().bytes + overheadBytes; }

  // A row's key is the prefix followed by the row's suffix.
  [[nodiscard]] std::string_view prefix() const { return {high().end(), header().prefixSize}; }
  [[nodiscard]] std::string_view suffix(std::size_t row) const {
    return {data() + entries()[row].keyAt, data() + entries()[row].valueAt};
  }
  [[nodiscard]] std::string_view value(std::size_t row) const {
    return {data() + entries()[row].valueAt, data() + entries()[row + 1].keyAt};
  }

  // Returns a pointer that keeps the page's memory alive.
  [[nodiscard]] const std::shared_ptr<const char>& owner() const { return block_; }

  // Returns the number of rows whose keys are below `key`.
  [[nodiscard]] std::size_t countBelow(std::string_view key) const;
  // Returns whether `row`, which may be size(), has this key.
  [[nodiscard]] bool hasKeyAt(std::size_t row, std::string_view key) const {
    return row < size() && key.starts_with(prefix()) && key.substr(prefix().size()) == suffix(row);
  }

  // Start to fetch memory that will be needed soon, so that the cache misses overlap. The first
  // fetches what a search needs, and the second the rows from `first` up to `end`.
  void prefetchIndex() const;
  void prefetchRows(std::size_t first, std::size_t end) const;

 private:
  friend class PageBuilder;
  static constexpr std::size_t overheadBytes = 96;

  // The block holds the header, the two bounds, the prefix, the entries and then the rows.
  struct Header {
    std::uint32_t bytes;
    std::uint32_t rows;
    std::uint32_t lowSize;
    std::uint32_t highSize;
    std::uint32_t prefixSize;
    std::uint32_t entriesAt;
    std::uint32_t dataAt;
  };
  // There is an entry for each row, and one more that marks the end of the last value.
  struct Entry {
    std::uint32_t head;
    std::uint16_t keyAt;
    std::uint16_t valueAt;
  };

  [[nodiscard]] const Header& header() const {
    return *reinterpret_cast<const Header*>(block_.get());
  }
  [[nodiscard]] const Entry* entries() const {
    return reinterpret_cast<const Entry*>(block_.get() + header().entriesAt);
  }
  [[nodiscard]] const char* data() const { return block_.get() + header().dataAt; }

  std::shared_ptr<const char> block_;
};

// Collects rows in key order, and cuts them into pages.
class PageBuilder {
 public:
  // The row may have at most RowPage::maxRowBytes.
  void add(std::string_view key, std::string_view value) { add("", key, value); }
  // Adds the rows of `page` from `first` up to `end`.
  void add(const RowPage& page, std::size_t first, std::size_t end);

  [[nodiscard]] bool empty() const { return rows_.empty(); }
  [[nodiscard]] std::string_view firstKey() const { return keyOf(0); }

  // Appends at least one page to `pages`, and empties the builder. Together the new pages cover the
  // keys from `low` up to `high`, which must include those of all the rows.
  void finish(std::string_view low, std::string_view high, std::vector<RowPage>& pages);

 private:
  struct Row {
    std::size_t keyAt;
    std::size_t valueAt;
    std::size_t end;
  };

  void add(std::string_view prefix, std::string_view suffix, std::string_view value);
  [[nodiscard]] std::string_view keyOf(std::size_t row) const {
    return {bytes_.data() + rows_[row].keyAt, bytes_.data() + rows_[row].valueAt};
  }
  [[nodiscard]] std::size_t endOfPage(std::size_t first) const;
  [[nodiscard]] RowPage makePage(std::size_t first, std::size_t end, std::string_view low,
                                 std::string_view high) const;

  std::vector<Row> rows_;
  std::vector<char> bytes_;  // It may be longer than the rows need.
};

}  // namespace bennu
