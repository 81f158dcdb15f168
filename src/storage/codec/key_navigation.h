// Reads a KeySet as places in a sorted store.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "storage/codec/key_set.h"

namespace bennu {

// The least span that holds the set. Requires that the set is not empty.
[[nodiscard]] KeySpan boundsOf(const KeySet& set);

enum class KeyProbe : std::uint8_t {
  Inside,  // The key is in the set, and so is every key from there to `bound`.
  Before,  // The key is not, nor is any from there to `bound`.
  Past,    // Neither the key nor any later one is.
};

// Places a logical key for a scan in `direction`. As in a KeySpan, a bound has the keys below it on
// one side, and itself on the other. Inside and going forward, an empty one is no limit.
KeyProbe probeKey(const KeySet& set, std::span<const KeyPart> parts, std::string_view key,
                  Direction direction, std::string& bound);

// Gives, in order, the spans that fixing the leading columns leads to. `isExact` is false if later
// columns leave gaps within one. Stops early, and returns false, when `visit` does.
bool forEachSpan(const KeySet& set, const std::function<bool(const KeySpan&, bool isExact)>& visit);

// Whether the set is one span, but for the NULLs that a comparison leaves out.
[[nodiscard]] bool isOneRange(const KeySet& set);

// If the set is a list of whole keys, and there are at most `limit`, how many.
[[nodiscard]] std::optional<std::size_t> countPoints(const KeySet& set, std::size_t keyParts,
                                                     std::size_t limit);
// Gives each stored key of such a set, in logical order, as far as its first `keyParts` parts.
void forEachPoint(const KeySet& set, const RowLayout& layout, std::size_t keyParts,
                  const std::function<void(std::string_view)>& visit);

}  // namespace bennu
