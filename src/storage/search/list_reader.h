#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "storage/codec/posting_block.h"
#include "storage/scan/view_cursor.h"

namespace bennu {

// Iterates over the blocks of one term, or over its changes.
class ListCursor {
 public:
  // `view` must outlive the cursor.
  ListCursor(const StoreView& view, postings::Kind kind)
      : cursor_(view, Direction::Forward, /*fillsCache=*/true), kind_(kind) {}

  // Moves to the term's first record whose row key is at or above `from`. Moving a little way ahead
  // is cheap.
  bool seek(std::string_view term, std::string_view from);
  bool step();

  [[nodiscard]] std::string_view rowKey() const { return cursor_.key().substr(prefix_.size()); }
  [[nodiscard]] std::string_view value() { return cursor_.value(); }

 private:
  ViewCursor cursor_;
  postings::Kind kind_;
  std::string prefix_;
  std::string from_;  // The cursor is on the first record at or above this.
  bool isOnRecord_ = false;
};

// Consecutive postings of one term, with their changes applied.
struct PostingPage {
  PostingBlock block;
  // The page has all the term's postings from the key that it was read for up to this one. Any
  // earlier posting must be ignored.
  std::string lastKey;
};

// Reads the pages of any term. Several terms may share a reader, at the cost of a seek for each
// page.
class ListReader {
 public:
  // `view` must outlive the reader.
  explicit ListReader(const StoreView& view)
      : blocks_(view, postings::Kind::Block), changes_(view, postings::Kind::Change) {}

  // Returns false if the term has nothing at or above `from`, which must not point into `page`. The
  // page may be empty.
  bool read(std::string_view term, std::string_view from, PostingPage& page);

 private:
  ListCursor blocks_;
  ListCursor changes_;
  PostingBlockBuilder builder_;
  Arena bytes_;
  std::vector<Posting> changed_;
};

// Iterates over the terms that start with a prefix, in ascending order. A term may have no postings
// left.
class TermCursor {
 public:
  // `view` must outlive the cursor.
  TermCursor(const StoreView& view, std::string_view prefix, bool fillsCache);

  bool next();
  [[nodiscard]] const std::string& term() const { return term_; }

 private:
  struct Side {
    Side(const StoreView& view, postings::Kind recordKind, bool fillsCache)
        : cursor(view, Direction::Forward, fillsCache), kind(recordKind) {}

    [[nodiscard]] std::string_view term() const { return postings::parseKey(cursor.key()).term; }

    ViewCursor cursor;
    postings::Kind kind;
    bool isOnRecord = false;
  };

  std::array<Side, 2> sides_;
  std::string term_;
};

}  // namespace bennu
