#include "storage/kv/cursor.h"

#include <rocksdb/db.h>

#include "storage/kv/read_options.h"
#include "storage/kv/status.h"

namespace bennu {

// The iterator keeps pointers to these slices, and reads them again at each seek.
struct Cursor::Bounds {
  KeySpan span;
  rocksdb::Slice low;
  rocksdb::Slice high;
};

Cursor::Cursor(const ColumnFamily& family, const Snapshot* snapshot, Direction direction,
               bool fillsCache)
    : direction_(direction), bounds_(std::make_unique<Bounds>()) {
  rocksdb::ReadOptions options = readingAt(family, snapshot);
  options.fill_cache = fillsCache;
  // Only the bound in the direction of travel is set, as each bound costs a comparison per entry.
  if (direction == Direction::Forward) {
    options.iterate_upper_bound = &bounds_->high;
  } else {
    options.iterate_lower_bound = &bounds_->low;
  }
  iterator_.reset(family.db().NewIterator(options, family.handle()));
}

Cursor::~Cursor() = default;

bool Cursor::start(KeySpan span) {
  bounds_->span = std::move(span);
  bounds_->low = bounds_->span.low;
  bounds_->high = bounds_->span.high;
  return skipTo(direction_ == Direction::Forward ? bounds_->span.low : bounds_->span.high);
}

bool Cursor::skipTo(std::string_view bound) {
  if (direction_ == Direction::Forward) {
    iterator_->Seek(bound);
    return arrive();
  }
  iterator_->SeekForPrev(bound);
  return arrive() && (key_ != bound || step());
}

bool Cursor::step() {
  direction_ == Direction::Forward ? iterator_->Next() : iterator_->Prev();
  return arrive();
}

std::string_view Cursor::value() const { return iterator_->value().ToStringView(); }

bool Cursor::arrive() {
  if (!iterator_->Valid()) {
    check(iterator_->status(), "Reading");
    return false;
  }
  key_ = iterator_->key().ToStringView();
  return true;
}

}  // namespace bennu
