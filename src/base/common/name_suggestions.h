#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bennu {

// Returns " Did you mean X?", where X is the closest candidate that differs from `name` only by a
// typing mistake or by case. Returns an empty string if no candidate is that close.
[[nodiscard]] std::string didYouMean(std::string_view name,
                                     std::span<const std::string> candidates);

}  // namespace bennu
