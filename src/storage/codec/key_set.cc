#include "storage/codec/key_set.h"

#include <algorithm>
#include <utility>

#include "base/types/key_codec.h"

namespace bennu {
namespace {

using Interval = KeySet::Interval;
using Combine = KeySet (*)(const KeySet&, const KeySet&);

std::string encoded(const KeyPart& part, const Value& value) {
  std::string bytes;
  appendKeyPart(bytes, part, value);
  return bytes;
}

std::string firstNonNull(const KeyPart& part) {
  return part.isNullable ? std::string(1, valueMarker) : std::string();
}

Interval startingAtValue(std::string bytes, std::string high) {
  const auto size = static_cast<std::uint32_t>(bytes.size());
  trimBound(bytes);
  return {{std::move(bytes), std::move(high)}, size};
}

Interval pointAt(std::string bytes) {
  std::string high = successorOf(bytes);
  return startingAtValue(std::move(bytes), std::move(high));
}

bool endsBefore(const std::string& high, const std::string& otherHigh) {
  return !high.empty() && isBelow(high, otherHigh);
}

// Combines pairs of subtrees, and caches the last result. Neighbouring intervals tend to share
// their subtrees, and the cache lets the combined intervals share theirs too.
class SubtreeCombiner {
 public:
  explicit SubtreeCombiner(Combine combine) : combine_(combine) {}

  const KeySet& operator()(const KeySet& left, const KeySet& right) {
    if (!left.isSameTree(left_) || !right.isSameTree(right_)) {
      left_ = left;
      right_ = right;
      result_ = combine_(left, right);
    }
    return result_;
  }

 private:
  Combine combine_;
  KeySet left_;
  KeySet right_;
  KeySet result_;
};

// Combines the sets in pairs, as a balanced tree, so that n sets take O(n log n) steps.
KeySet combineAll(std::span<const KeySet> sets, Combine combine) {
  if (sets.size() == 1) return sets.front();
  const std::size_t half = sets.size() / 2;
  return combine(combineAll(sets.first(half), combine), combineAll(sets.subspan(half), combine));
}

// Holds the intervals of one operand of a union that have not been consumed yet.
class Remainder {
 public:
  explicit Remainder(std::span<const Interval> intervals) : later_(intervals) { advance(); }

  [[nodiscard]] bool empty() const { return isEmpty_; }
  [[nodiscard]] const Interval& front() const { return front_; }

  // Removes and returns the part of the first interval that lies below `high`.
  Interval takeBelow(const std::string& high) {
    if (!endsBefore(high, front_.span.high)) {
      Interval whole = std::move(front_);
      advance();
      return whole;
    }
    Interval part = front_;
    part.span.high = front_.span.low = high;
    front_.lowSize = 0;
    return part;
  }

 private:
  void advance() {
    isEmpty_ = later_.empty();
    if (isEmpty_) return;
    front_ = later_.front();
    later_ = later_.subspan(1);
  }

  std::span<const Interval> later_;
  Interval front_;
  bool isEmpty_ = false;
};

// Appends `next`, or merges it into the last interval if the two touch and neither restricts later
// columns. Two points are never merged, because a set of points is read by point lookups.
void appendJoined(KeySet::Intervals& intervals, Interval next) {
  const bool joins = !intervals.empty() && intervals.back().span.high == next.span.low &&
                     intervals.back().rest.isSameTree(next.rest) &&
                     !(intervals.back().isPoint() && next.isPoint());
  if (joins && next.rest.isEverything()) {
    intervals.back().span.high = std::move(next.span.high);
  } else {
    intervals.push_back(std::move(next));
  }
}

}  // namespace

bool KeySet::Interval::isPoint() const {
  if (lowSize == 0) return false;
  std::string next;
  appendPoint(next);
  toSuccessor(next);
  return next == span.high;
}

KeySet::KeySet(Intervals intervals)
    : intervals_(std::make_shared<const Intervals>(std::move(intervals))) {}

KeySet KeySet::nothing() { return KeySet(Intervals()); }

bool KeySet::isEmpty() const { return intervals_ && intervals_->empty(); }

KeySet KeySet::ofColumn(std::size_t position, Interval interval) {
  if (interval.span.isEmpty()) return nothing();
  if (interval.span == KeySpan() && interval.rest.isEverything()) return {};
  Intervals intervals;
  intervals.push_back(std::move(interval));
  KeySet set(std::move(intervals));
  return position == 0 ? set : ofEarlierColumns(position, std::move(set));
}

KeySet KeySet::ofEarlierColumns(std::size_t count, KeySet rest) {
  for (; count > 0; --count) rest = KeySet(Intervals{{.rest = rest}});
  return rest;
}

KeySet KeySet::equalTo(std::size_t position, const KeyPart& part, const Value& value) {
  return ofColumn(position, pointAt(encoded(part, value)));
}

KeySet KeySet::oneOf(std::size_t position, const KeyPart& part, std::span<const Value> values) {
  if (values.empty()) return nothing();
  std::vector<std::string> points;
  points.reserve(values.size());
  for (const Value& value : values) points.push_back(encoded(part, value));
  std::ranges::sort(points);
  points.erase(std::ranges::unique(points).begin(), points.end());
  Intervals intervals;
  intervals.reserve(points.size());
  for (std::string& point : points) intervals.push_back(pointAt(std::move(point)));
  return ofEarlierColumns(position, KeySet(std::move(intervals)));
}

KeySet KeySet::followedBy(const KeyPart& part, const Value& value, KeySet rest) {
  if (rest.isEmpty()) return rest;
  Interval point = pointAt(encoded(part, value));
  point.rest = std::move(rest);
  return ofColumn(0, std::move(point));
}

KeySet KeySet::beyond(std::size_t position, const KeyPart& part, const Value& value, bool orEqual,
                      bool isAbove) {
  std::string bound = encoded(part, value);
  if (isAbove != part.isDescending) {
    if (orEqual) return ofColumn(position, startingAtValue(std::move(bound), ""));
    toSuccessor(bound);
    return bound.empty() ? nothing() : ofColumn(position, {{std::move(bound), ""}});
  }
  orEqual ? toSuccessor(bound) : trimBound(bound);
  if (!orEqual && bound.empty()) return nothing();
  return ofColumn(position, {{firstNonNull(part), std::move(bound)}});
}

KeySet KeySet::above(std::size_t position, const KeyPart& part, const Value& value, bool orEqual) {
  return beyond(position, part, value, orEqual, true);
}

KeySet KeySet::below(std::size_t position, const KeyPart& part, const Value& value, bool orEqual) {
  return beyond(position, part, value, orEqual, false);
}

KeySet KeySet::startingWith(std::size_t position, const KeyPart& part, std::string_view prefix) {
  KeySpan span;
  appendKeyPrefix(span.low, part, prefix);
  span.high = successorOf(span.low);
  trimBound(span.low);
  return ofColumn(position, {std::move(span)});
}

KeySet KeySet::isNull(std::size_t position, const KeyPart& part) {
  return part.isNullable ? equalTo(position, part, Value()) : nothing();
}

KeySet KeySet::isNotNull(std::size_t position, const KeyPart& part) {
  return ofColumn(position, {{firstNonNull(part), ""}});
}

KeySet KeySet::unionOf(std::span<const KeySet> sets) {
  return sets.empty() ? nothing() : combineAll(sets, unite);
}

KeySet KeySet::intersectionOf(std::span<const KeySet> sets) {
  return sets.empty() ? KeySet() : combineAll(sets, intersect);
}

KeySet KeySet::widenedToOneRange() const {
  if (isEverything() || isEmpty()) return *this;
  Interval range = intervals().front();
  range.span.high = intervals().back().span.high;
  range.rest = range.isPoint() ? range.rest.widenedToOneRange() : KeySet();
  return ofColumn(0, std::move(range));
}

KeySet KeySet::unite(const KeySet& left, const KeySet& right) {
  if (left.isEverything() || right.isEmpty() || left.isSameTree(right)) return left;
  if (right.isEverything() || left.isEmpty()) return right;
  Intervals united;
  SubtreeCombiner uniteRests(unite);
  Remainder one(left.intervals());
  Remainder other(right.intervals());
  while (!one.empty() || !other.empty()) {
    if (one.empty() || (!other.empty() && other.front().span.low < one.front().span.low)) {
      std::swap(one, other);
    }
    if (other.empty() || one.front().span.low < other.front().span.low) {
      appendJoined(united, one.takeBelow(other.empty() ? "" : other.front().span.low));
      continue;
    }
    Interval shared = one.takeBelow(other.front().span.high);
    const Interval twin = other.takeBelow(shared.span.high);
    shared.lowSize = std::max(shared.lowSize, twin.lowSize);
    shared.rest = uniteRests(shared.rest, twin.rest);
    appendJoined(united, std::move(shared));
  }
  const bool isEverything =
      united.size() == 1 && united[0].span == KeySpan() && united[0].rest.isEverything();
  return isEverything ? KeySet() : KeySet(std::move(united));
}

KeySet KeySet::intersect(const KeySet& left, const KeySet& right) {
  if (right.isEverything() || left.isEmpty() || left.isSameTree(right)) return left;
  if (left.isEverything() || right.isEmpty()) return right;
  Intervals common;
  SubtreeCombiner intersectRests(intersect);
  auto one = left.intervals().begin();
  auto other = right.intervals().begin();
  while (one != left.intervals().end() && other != right.intervals().end()) {
    const bool oneEndsFirst = endsBefore(one->span.high, other->span.high);
    const std::string& high = oneEndsFirst ? one->span.high : other->span.high;
    const bool oneStartsLast =
        std::tie(one->span.low, one->lowSize) > std::tie(other->span.low, other->lowSize);
    const Interval& last = oneStartsLast ? *one : *other;
    if (isBelow(last.span.low, high)) {
      const KeySet& rest = intersectRests(one->rest, other->rest);
      if (!rest.isEmpty()) common.push_back({{last.span.low, high}, last.lowSize, rest});
    }
    ++(oneEndsFirst ? one : other);
  }
  return KeySet(std::move(common));
}

}  // namespace bennu
