#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bennu {

// " Did you mean X?" for the candidate that is a slip of the finger or of case away from `name`,
// or nothing if none is that near.
[[nodiscard]] std::string didYouMean(std::string_view name,
                                     std::span<const std::string> candidates);

}  // namespace bennu
