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
  std::string scratch;
};

Cursor::Cursor(const KeySpace& space, const Snapshot* snapshot, Direction direction,
               bool fillsCache)
    : space_(space),
      prefixSize_(space.prefix().size()),
      direction_(direction),
      bounds_(std::make_unique<Bounds>()) {
  rocksdb::ReadOptions options = readingAt(space, snapshot);
  options.fill_cache = fillsCache;
  // Only the bound in the direction of travel is set, as each bound costs a comparison per entry.
  if (direction == Direction::Forward) {
    options.iterate_upper_bound = &bounds_->high;
  } else {
    options.iterate_lower_bound = &bounds_->low;
  }
  iterator_.reset(space.family().db().NewIterator(options, space.family().handle()));
}

Cursor::~Cursor() = default;

bool Cursor::start(KeySpan span) {
  bounds_->span = space_.fullSpan(std::move(span));
  bounds_->low = bounds_->span.low;
  bounds_->high = bounds_->span.high;
  return seek(direction_ == Direction::Forward ? bounds_->span.low : bounds_->span.high);
}

bool Cursor::skipTo(std::string_view bound) {
  return seek(space_.fullKey(bound, bounds_->scratch));
}

bool Cursor::seek(std::string_view bound) {
  if (direction_ == Direction::Forward) {
    iterator_->Seek(bound);
    return arrive();
  }
  iterator_->SeekForPrev(bound);
  return arrive() && (iterator_->key() != bound || step());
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
  key_.remove_prefix(prefixSize_);
  return true;
}

}  // namespace bennu
