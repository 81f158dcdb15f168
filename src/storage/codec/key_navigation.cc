#include "storage/codec/key_navigation.h"

#include <algorithm>
#include <vector>

#include "base/types/key_codec.h"
#include "storage/codec/row_key.h"

namespace bennu {
namespace {

using Interval = KeySet::Interval;

// On entry to each of these functions, `bound` holds the encoded key columns that are already
// fixed.

void appendLowest(const Interval& interval, std::string& bound) {
  if (interval.rest.isEverything() || interval.lowSize == 0) {
    bound += interval.span.low;
    return;
  }
  interval.appendPoint(bound);
  appendLowest(interval.rest.intervals().front(), bound);
}

void appendHigh(const Interval& interval, std::string& bound) {
  if (interval.span.high.empty()) return toSuccessor(bound);
  bound += interval.span.high;
}

void appendHighest(const Interval& interval, std::string& bound) {
  if (interval.rest.isEverything() || !interval.isPoint()) return appendHigh(interval, bound);
  interval.appendPoint(bound);
  appendHighest(interval.rest.intervals().back(), bound);
}

KeyProbe probeForward(const KeySet::Intervals& intervals, std::span<const KeyPart> parts,
                      std::string_view key, std::string& bound) {
  const std::string_view value = takeKeyPart(key, parts.front());
  auto interval = std::ranges::partition_point(
      intervals, [&](const Interval& each) { return !isBelow(value, each.span.high); });
  if (interval != intervals.end() && value >= interval->span.low) {
    if (interval->rest.isEverything()) {
      appendHigh(*interval, bound);
      return KeyProbe::Inside;
    }
    const std::size_t fixed = bound.size();
    bound += value;
    const KeyProbe deeper = probeForward(interval->rest.intervals(), parts.subspan(1), key, bound);
    if (deeper != KeyProbe::Past) return deeper;
    bound.resize(fixed);
    const std::string nextValue = successorOf(std::string(value));
    if (!nextValue.empty() && isBelow(nextValue, interval->span.high)) {
      bound += nextValue;
      return KeyProbe::Before;
    }
    ++interval;
  }
  if (interval == intervals.end()) return KeyProbe::Past;
  appendLowest(*interval, bound);
  return KeyProbe::Before;
}

KeyProbe probeBackward(const KeySet::Intervals& intervals, std::span<const KeyPart> parts,
                       std::string_view key, std::string& bound) {
  const std::string_view value = takeKeyPart(key, parts.front());
  auto after = std::ranges::partition_point(
      intervals, [&](const Interval& each) { return each.span.low <= value; });
  if (after != intervals.begin() && isBelow(value, after[-1].span.high)) {
    const Interval& interval = *--after;
    if (interval.rest.isEverything()) {
      bound += interval.span.low;
      return KeyProbe::Inside;
    }
    const std::size_t fixed = bound.size();
    bound += value;
    const KeyProbe deeper = probeBackward(interval.rest.intervals(), parts.subspan(1), key, bound);
    if (deeper != KeyProbe::Past) return deeper;
    bound.resize(fixed);
    if (interval.span.low < value.substr(0, value.find_last_not_of('\0') + 1)) {
      bound += value;
      return KeyProbe::Before;
    }
  }
  if (after == intervals.begin()) return KeyProbe::Past;
  appendHighest(after[-1], bound);
  return KeyProbe::Before;
}

bool visitSpans(const KeySet& set, std::string& fixed,
                const std::function<bool(const KeySpan&, bool)>& visit) {
  for (const Interval& interval : set.intervals()) {
    if (!interval.rest.isEverything() && interval.isPoint()) {
      const std::size_t size = fixed.size();
      interval.appendPoint(fixed);
      if (!visitSpans(interval.rest, fixed, visit)) return false;
      fixed.resize(size);
      continue;
    }
    KeySpan span = interval.span.under(fixed);
    trimBound(span.low);
    if (!visit(span, interval.rest.isEverything())) return false;
  }
  return true;
}

void visitPoints(const KeySet& set, const RowLayout& layout, std::vector<std::string>& columns,
                 std::size_t position, const std::function<void(std::string_view)>& visit) {
  if (position == columns.size()) {
    RowKeyBuilder key;
    key.start(layout);
    for (std::size_t i = 0; i < columns.size(); ++i) key.addEncoded(layout.key[i], columns[i]);
    return visit(key.finish());
  }
  for (const Interval& interval : set.intervals()) {
    columns[position].clear();
    interval.appendPoint(columns[position]);
    visitPoints(interval.rest, layout, columns, position + 1, visit);
  }
}

}  // namespace

KeySpan boundsOf(const KeySet& set) {
  KeySpan bounds;
  if (set.isEverything()) return bounds;
  appendLowest(set.intervals().front(), bounds.low);
  trimBound(bounds.low);
  appendHighest(set.intervals().back(), bounds.high);
  return bounds;
}

KeyProbe probeKey(const KeySet& set, std::span<const KeyPart> parts, std::string_view key,
                  Direction direction, std::string& bound) {
  bound.clear();
  if (set.isEverything()) return KeyProbe::Inside;
  const KeyProbe probe = direction == Direction::Forward
                             ? probeForward(set.intervals(), parts, key, bound)
                             : probeBackward(set.intervals(), parts, key, bound);
  trimBound(bound);
  return probe;
}

bool forEachSpan(const KeySet& set, const std::function<bool(const KeySpan&, bool)>& visit) {
  std::string fixed;
  return set.isEverything() ? visit({}, true) : visitSpans(set, fixed, visit);
}

bool isOneRange(const KeySet& set) {
  std::optional<std::string> reached;
  return forEachSpan(set, [&](const KeySpan& span, bool isExact) {
    if (reached && span.low.ends_with(valueMarker) && span.low != reached) {
      std::string withNulls = span.low.substr(0, span.low.size() - 1);
      trimBound(withNulls);
      if (withNulls == reached) reached = span.low;
    }
    const bool continues = !reached || span.low == reached;
    reached = span.high;
    return isExact && continues;
  });
}

std::optional<std::size_t> countPoints(const KeySet& set, std::size_t keyParts, std::size_t limit) {
  if (keyParts == 0) return 1;
  if (set.isEverything()) return std::nullopt;
  std::size_t count = 0;
  const KeySet* counted = nullptr;
  std::optional<std::size_t> below;
  for (const Interval& interval : set.intervals()) {
    if (count == limit || !interval.isPoint()) return std::nullopt;
    // The values of one column often share the values of the next.
    if (!counted || !counted->isSameTree(interval.rest))
      below = countPoints(interval.rest, keyParts - 1, limit - count);
    counted = &interval.rest;
    if (!below || *below > limit - count) return std::nullopt;
    count += *below;
  }
  return count;
}

void forEachPoint(const KeySet& set, const RowLayout& layout, std::size_t keyParts,
                  const std::function<void(std::string_view)>& visit) {
  std::vector<std::string> columns(keyParts);
  visitPoints(set, layout, columns, 0, visit);
}

}  // namespace bennu
