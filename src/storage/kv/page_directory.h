#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/codec/key_span.h"
#include "storage/kv/row_page.h"

namespace bennu {

// The cached pages of one key space, in key order. Their spans are disjoint, and may have gaps
// between them. It is a B+tree of two levels. Any change invalidates the pointers to its slots.
class PageDirectory {
 public:
  struct Slot {
    RowPage page;
    // The page has the rows that any snapshot from this sequence number on sees.
    std::uint64_t validFrom = 0;
    // Both count since the page was last read: the commits that have changed it, and the times that
    // eviction has passed it. Readers reset them, through std::atomic_ref.
    std::uint8_t unreadWrites = 0;
    std::uint8_t unreadSweeps = 0;
    std::uint8_t deletions = 0;  // The rows deleted since the page was cut, up to a small limit.
  };

  [[nodiscard]] bool empty() const { return leaves_.empty(); }

  // Returns the page from which a cursor at `bound` reads next, or null if there is a gap there.
  // For a forward cursor that page covers `bound`, and for a backward one the keys just below it.
  [[nodiscard]] Slot* find(std::string_view bound, Direction direction = Direction::Forward);
  // Return the last page that starts below `key`, and the first that does not. Either may be null.
  [[nodiscard]] Slot* lastBelow(std::string_view key);
  [[nodiscard]] Slot* firstFrom(std::string_view key);

  // Replaces the page that starts at the same key, if there is one.
  void put(Slot slot);
  // Requires that a page starts at `low`.
  void erase(std::string_view low);
  void clear() noexcept { leaves_ = std::vector<Leaf>(); }

 private:
  struct Leaf {
    std::string low;  // The key at which its first page starts.
    // The size of the prefix that the starts of its pages share, and the head of what follows it.
    std::size_t prefixSize = 0;
    std::vector<std::uint64_t> heads;
    std::vector<Slot> slots;

    [[nodiscard]] std::size_t countUpTo(std::string_view key, bool includesKey) const;
    void computeHeads();
  };

  // The position after the last page that starts below a key, or at it. `leaf` is null if no page
  // does.
  struct Position {
    Leaf* leaf = nullptr;
    std::size_t index = 0;
  };
  [[nodiscard]] Position positionAfter(std::string_view key, bool includesKey);
  void split(Leaf& leaf);

  std::vector<Leaf> leaves_;
};

}  // namespace bennu
