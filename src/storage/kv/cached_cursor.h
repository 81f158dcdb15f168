#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/types/short_text.h"
#include "storage/kv/cached_rows.h"
#include "storage/kv/cursor.h"

namespace bennu {

class RowDecoder;

// Works like Cursor, but reads from the row cache where it can. With a null snapshot, each row is
// at least as new as the cursor, but the rows need not all be from one moment.
class CachedCursor {
 public:
  // Unless `fillsCache` is set, the cursor leaves the row cache alone and reads only from RocksDB.
  CachedCursor(const KeySpace& space, const Snapshot* snapshot, Direction direction,
               bool fillsCache)
      : space_(space),
        snapshot_(snapshot),
        cache_(fillsCache ? space.cachedRows() : nullptr),
        direction_(direction),
        fillsCache_(fillsCache) {}
  CachedCursor(const CachedCursor&) = delete;
  CachedCursor& operator=(const CachedCursor&) = delete;
  ~CachedCursor() { reportMiss(); }

  bool start(KeySpan span);
  bool skipTo(std::string_view bound);
  bool step() {
    if (!page_) return stepStored();
    if (row_ == lastRow_) return leavePage();
    row_ = isForward() ? row_ + 1 : row_ - 1;
    readRow();
    return true;
  }

  // Moves over the following rows of the current page, and adds them to `rows`. It stops at the
  // last row before `bound`, unless that is empty. It does nothing if the rows come from RocksDB.
  void readRestOfPage(std::string_view bound, std::size_t maxRows, RowDecoder& rows);
  [[nodiscard]] bool isOnPage() const { return static_cast<bool>(page_); }

  [[nodiscard]] std::string_view key() const { return key_; }
  [[nodiscard]] std::string_view value() const {
    return page_ ? page_.value(row_) : stored_->value();
  }

 private:
  [[nodiscard]] bool isForward() const { return direction_ == Direction::Forward; }

  void readRow() {
    const std::string_view suffix = page_.suffix(row_);
    if (prefixSize_ + suffix.size() > keyBytes_.size())
      keyBytes_.resize(prefixSize_ + suffix.size());
    copyText(suffix, keyBytes_.data() + prefixSize_);
    key_ = {keyBytes_.data(), prefixSize_ + suffix.size()};
  }

  // Moves to the next row from `bound_` on.
  bool seek();
  // Returns false if the page has no row between `bound_` and `limit_`.
  bool enterPage();
  bool leavePage();
  bool seekStored();
  bool stepStored();
  void reportMiss() noexcept;

  const KeySpace& space_;
  const Snapshot* snapshot_;
  CachedRows* cache_;
  Direction direction_;
  bool fillsCache_;

  std::string bound_;  // The cursor has passed the keys on one side of this.
  std::string end_;    // The end of the span that the cursor moves towards.
  std::string_view key_;

  RowPage page_;       // It is null while the rows come from `stored_`.
  std::string limit_;  // The key at which the cursor must leave the page.
  std::size_t row_ = 0;
  std::size_t lastRow_ = 0;
  std::size_t prefixSize_ = 0;
  std::string keyBytes_;

  std::optional<Cursor> stored_;
  bool hasMissed_ = false;  // Whether the cache has no page at `bound_`.
  std::size_t storedSteps_ = 0;
  std::size_t misses_ = 0;
};

}  // namespace bennu
