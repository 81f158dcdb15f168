// Registry names of the functions that the binder and the planner treat specially.
#pragma once

#include <string_view>

namespace bennu::operators {

inline constexpr std::string_view concatenate = "||";
inline constexpr std::string_view like = "~LIKE";
inline constexpr std::string_view likeEscape = "~ESCAPE";
inline constexpr std::string_view lower = "LOWER";
inline constexpr std::string_view substring = "SUBSTR";

}  // namespace bennu::operators
