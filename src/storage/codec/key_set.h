#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/schema/table.h"
#include "storage/codec/key_span.h"

namespace bennu {

// An immutable set of logical keys, closed under union and intersection.
//
// The set is a tree. A node has sorted, disjoint intervals over the encoding of one column, and
// each interval has the set that the remaining columns must be in. For example, `(a, b) > (1, 'x')`
// is:
//
//   a = 1 -> b > 'x'
//   a > 1 -> anything
//
// Subtrees are shared, so the size of `a IN (...) AND b IN (...)` is the sum of the sizes of the
// two lists rather than their product.
class KeySet {
 public:
  struct Interval;
  using Intervals = std::vector<Interval>;

  // Creates the set of all keys.
  KeySet() = default;
  [[nodiscard]] static KeySet nothing();

  // Each of these returns the keys whose column at `position`, described by `part`, passes a test.
  // `value` must be a value that the column can hold, and must not be NULL. Only isNull() matches
  // NULL.
  [[nodiscard]] static KeySet equalTo(std::size_t position, const KeyPart& part,
                                      const Value& value);
  [[nodiscard]] static KeySet oneOf(std::size_t position, const KeyPart& part,
                                    std::span<const Value> values);
  [[nodiscard]] static KeySet above(std::size_t position, const KeyPart& part, const Value& value,
                                    bool orEqual);
  [[nodiscard]] static KeySet below(std::size_t position, const KeyPart& part, const Value& value,
                                    bool orEqual);
  [[nodiscard]] static KeySet startingWith(std::size_t position, const KeyPart& part,
                                           std::string_view prefix);
  [[nodiscard]] static KeySet isNull(std::size_t position, const KeyPart& part);
  [[nodiscard]] static KeySet isNotNull(std::size_t position, const KeyPart& part);

  // Returns the keys whose first column is `value`, and whose other columns are in `rest`.
  [[nodiscard]] static KeySet followedBy(const KeyPart& part, const Value& value, KeySet rest);

  [[nodiscard]] static KeySet unionOf(std::span<const KeySet> sets);
  [[nodiscard]] static KeySet intersectionOf(std::span<const KeySet> sets);

  // Returns the smallest set without gaps that contains this set.
  [[nodiscard]] KeySet widenedToOneRange() const;

  [[nodiscard]] bool isEverything() const { return !intervals_; }
  [[nodiscard]] bool isEmpty() const;
  // Requires that the set is not everything.
  [[nodiscard]] const Intervals& intervals() const { return *intervals_; }
  // Returns whether the two sets share the same tree. Equal sets need not do so.
  [[nodiscard]] bool isSameTree(const KeySet& other) const {
    return intervals_ == other.intervals_;
  }

 private:
  explicit KeySet(Intervals intervals);

  static KeySet ofColumn(std::size_t position, Interval interval);
  static KeySet ofEarlierColumns(std::size_t count, KeySet rest);
  static KeySet beyond(std::size_t position, const KeyPart& part, const Value& value, bool orEqual,
                       bool isAbove);
  static KeySet unite(const KeySet& left, const KeySet& right);
  static KeySet intersect(const KeySet& left, const KeySet& right);

  std::shared_ptr<const Intervals> intervals_;
};

struct KeySet::Interval {
  KeySpan span;
  // The size of span.low before its trailing zero bytes were trimmed, if it is a complete value of
  // the column. Otherwise this is zero.
  std::uint32_t lowSize = 0;
  // The set that the remaining key columns must be in.
  KeySet rest;

  // Returns whether the interval holds exactly one value.
  [[nodiscard]] bool isPoint() const;
  // Appends the encoding of the interval's lowest value. Requires that lowSize is not zero.
  void appendPoint(std::string& key) const {
    key.append(span.low).append(lowSize - span.low.size(), '\0');
  }
};

}  // namespace bennu
