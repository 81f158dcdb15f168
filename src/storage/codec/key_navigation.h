// Translates a KeySet into the bounds, seek targets and point lookups for reading a sorted store.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "storage/codec/key_set.h"

namespace bennu {

// Returns the smallest span that contains the set. Requires that the set is not empty.
[[nodiscard]] KeySpan boundsOf(const KeySet& set);

enum class KeyProbe : std::uint8_t {
  Inside,  // The key is in the set, and so is every key from there to `bound`.
  Before,  // The key is not in the set, and nor is any key from there to `bound`.
  Past,    // Neither the key nor any later key in the scan's direction is in the set.
};

// Locates a logical key relative to the set, for a scan in `direction`, and sets `bound`. As in a
// KeySpan, a bound separates the keys below it from the keys at or above it. If a forward probe
// returns Inside, an empty bound means that there is no limit.
KeyProbe probeKey(const KeySet& set, std::span<const KeyPart> parts, std::string_view key,
                  Direction direction, std::string& bound);

// Calls `visit`, in key order, for each span that results from fixing the leading columns to single
// values. `isExact` is false if conditions on later columns leave gaps within the span. Stops early
// and returns false as soon as `visit` returns false.
bool forEachSpan(const KeySet& set, const std::function<bool(const KeySpan&, bool isExact)>& visit);

// Returns whether the set is one contiguous span, apart from the NULLs that a comparison excludes.
[[nodiscard]] bool isOneRange(const KeySet& set);

// Counts the keys in the set, considering only their first `keyParts` parts. Returns nothing unless
// the set restricts each of those parts to single values and there are at most `limit` keys.
[[nodiscard]] std::optional<std::size_t> countPoints(const KeySet& set, std::size_t keyParts,
                                                     std::size_t limit);
// Calls `visit` with each stored key of the set, in logical key order. The keys have only their
// first `keyParts` parts. Requires a set that countPoints() can count.
void forEachPoint(const KeySet& set, const RowLayout& layout, std::size_t keyParts,
                  const std::function<void(std::string_view)>& visit);

}  // namespace bennu
