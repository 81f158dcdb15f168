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
// It is a tree: sorted, disjoint intervals of the first column's encoding, each with the set that
// the remaining columns must be in. (a, b) > (1, 'x') is
//
//   a = 1 -> b > 'x'
//   a > 1 -> anything
//
// Subtrees are shared, so a IN (...) AND b IN (...) takes the sum of the lists, not their product.
class KeySet {
 public:
  struct Interval;
  using Intervals = std::vector<Interval>;

  // Every key.
  KeySet() = default;
  [[nodiscard]] static KeySet nothing();

  // The keys whose column at `position`, described by `part`, passes a test. A value must be one
  // that the column can hold, and not NULL. Only isNull() lets a NULL pass.
  [[nodiscard]] static KeySet equalTo(std::size_t position, const KeyPart& part,
                                      const Value& value);
  [[nodiscard]] static KeySet above(std::size_t position, const KeyPart& part, const Value& value,
                                    bool orEqual);
  [[nodiscard]] static KeySet below(std::size_t position, const KeyPart& part, const Value& value,
                                    bool orEqual);
  [[nodiscard]] static KeySet startingWith(std::size_t position, const KeyPart& part,
                                           std::string_view prefix);
  [[nodiscard]] static KeySet isNull(std::size_t position, const KeyPart& part);
  [[nodiscard]] static KeySet isNotNull(std::size_t position, const KeyPart& part);

  [[nodiscard]] static KeySet unionOf(std::span<const KeySet> sets);
  [[nodiscard]] static KeySet intersectionOf(std::span<const KeySet> sets);

  // The least set without gaps that holds this one.
  [[nodiscard]] KeySet widenedToOneRange() const;

  [[nodiscard]] bool isEverything() const { return !intervals_; }
  [[nodiscard]] bool isEmpty() const;
  // Requires that the set is not everything.
  [[nodiscard]] const Intervals& intervals() const { return *intervals_; }
  // Whether the two are one shared tree. Equal sets need not be.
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
  // If span.low is a whole value of the column, the size that it had before it was trimmed.
  std::uint32_t lowSize = 0;
  KeySet rest;

  // Whether it holds exactly one value, and that value's encoding.
  [[nodiscard]] bool isPoint() const;
  void appendPoint(std::string& key) const {
    key.append(span.low).append(lowSize - span.low.size(), '\0');
  }
};

}  // namespace bennu
