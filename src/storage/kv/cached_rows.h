// The part of the row cache that belongs to one key space.
//
// Reads never depend on the cache: wherever it has no page that is right for a reader's snapshot,
// the reader goes to RocksDB. Two rules keep the pages right:
//
// - A write is announced before RocksDB stores it, and is applied to the pages afterwards. In
//   between, readers take the keys that it changes from RocksDB.
// - A page is read from RocksDB with no lock held, so the writes that end meanwhile are logged and
//   applied to it before any reader sees it.
//
// Both rules need the writes to one key to follow one another, which the locks on rows ensure.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/common/arena.h"
#include "base/common/reader_writer_lock.h"
#include "storage/kv/page_directory.h"
#include "storage/kv/snapshot.h"

namespace bennu {

class KeySpace;
class RowCache;

// The change that one write makes to one key.
struct KeyChange {
  enum class Kind : std::uint8_t { Put, Delete, TooLarge };

  std::string_view key;
  std::string_view value;  // It is only set for a Put.
  Kind kind = Kind::Put;
};

// Sorts changes by key, and keeps only the last change to each key.
void keepLastChanges(std::vector<KeyChange>& changes);

// This class is thread-safe. A read with a null snapshot sees the latest commits.
class CachedRows {
 public:
  // The changes of one write, in key order and with one for each key. A write that has no list may
  // change any key, and empties the cache of its key space.
  using Changes = std::optional<std::span<const KeyChange>>;

  enum class Found : std::uint8_t { Row, NoRow, NotCached, NotUsable };

  // Both arguments must outlive this object.
  CachedRows(RowCache& cache, const KeySpace& space);
  CachedRows(const CachedRows&) = delete;
  CachedRows& operator=(const CachedRows&) = delete;
  ~CachedRows();

  // Looks up one key, and sets `value` if the result is Row.
  [[nodiscard]] Found find(std::string_view key, const Snapshot* snapshot, std::string& value);
  // Finds the page from which a cursor at `bound` reads next, and returns Row if it has set `page`.
  // `limit`, which starts as the end of the cursor's span, is narrowed to the keys that the page is
  // right for.
  [[nodiscard]] Found findPage(std::string_view bound, Direction direction,
                               const Snapshot* snapshot, RowPage& page, std::string& limit);
  // Asks for the rows that a cursor at `bound` reads next to be loaded in the background.
  void request(std::string_view bound, Direction direction);

  // Returns whether it is worthwhile for a write to list its changes.
  [[nodiscard]] bool wantsChanges() const { return wantsChanges_.load(std::memory_order_relaxed); }
  // Every write calls beginWrite() before RocksDB stores it, and endWrite() with the same object
  // afterwards. If the write has failed, it may or may not have been stored.
  void beginWrite(const Changes& changes);
  void endWrite(const Changes& changes, bool hasFailed, std::uint64_t latestSequence) noexcept;

  // The functions below are for the thread of the RowCache.

  [[nodiscard]] const KeySpace& space() const { return space_; }
  [[nodiscard]] std::size_t bytesHeld() const { return bytesHeld_; }
  // Starts a load of the gap from which a cursor at `bound` would read, and returns that gap.
  // Returns nothing if there is a page. Otherwise, the caller must call endLoad() with pages of the
  // gap, all read after this call.
  [[nodiscard]] std::optional<KeySpan> beginLoad(std::string_view bound, Direction direction);
  void endLoad(std::span<const RowPage> pages) noexcept;
  // Passes over the next few pages, and drops those that have not been read since the last pass.
  // Returns false after the last page, and starts again at the next call.
  bool sweep() noexcept;

 private:
  using Slot = PageDirectory::Slot;

  struct Load {
    KeySpan gap;
    Arena bytes;
    std::vector<KeyChange> log;
    bool isSpoiled = false;
  };

  // The remaining functions require `lock_`, and all but the first two require it exclusively.
  [[nodiscard]] static bool isReadable(Slot& slot, const Snapshot* snapshot);
  [[nodiscard]] bool narrowToUnwritten(std::string_view bound, Direction direction,
                                       std::string& limit) const;
  void logForLoad(std::span<const KeyChange> changes);
  // Applies the leading changes, up to the end of one page or gap, and returns the others.
  std::span<const KeyChange> applySome(std::span<const KeyChange> changes);
  void rewrite(Slot slot, std::span<const KeyChange> changes);
  void putEmptySpan(KeySpan span);
  void put(Slot slot);
  void drop(const Slot& slot);
  void dropAll() noexcept;
  void settleAccount() noexcept;

  RowCache& cache_;
  const KeySpace& space_;
  std::atomic<bool> wantsChanges_ = false;
  std::atomic<std::size_t> bytesHeld_ = 0;

  ReaderWriterLock lock_;
  PageDirectory pages_;
  std::vector<const Changes*> writes_;  // The writes that have begun and not ended.
  std::uint64_t lastWrite_ = 0;         // No write that has ended has a later sequence number.
  std::size_t writesWhileEmpty_ = 0;
  std::optional<Load> load_;
  std::size_t bytesAccounted_ = 0;
  std::string sweptUpTo_;
};

}  // namespace bennu
