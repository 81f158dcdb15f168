// Registry names of the functions that the binder and the planner treat specially.
#pragma once

#include <string_view>

namespace bennu::operators {

inline constexpr std::string_view concatenate = "||";
inline constexpr std::string_view like = "~LIKE";
inline constexpr std::string_view likeEscape = "~ESCAPE";
inline constexpr std::string_view lower = "LOWER";
inline constexpr std::string_view substring = "SUBSTR";
// [text, one character, whether at the start, whether at the end]
inline constexpr std::string_view trim = "~TRIM";
inline constexpr std::string_view addMonths = "ADD_MONTHS";
inline constexpr std::string_view addMillis = "~PLUS MILLISECONDS";
inline constexpr std::string_view makeArray = "~ARRAY";
inline constexpr std::string_view anyElement = "~ANY";    // [value, array, a comparison's symbol]
inline constexpr std::string_view same = "~IS";           // Equality, where NULL equals NULL.
inline constexpr std::string_view isOneRow = "~ONE ROW";  // TRUE, or error 215 for a count above 1.
inline constexpr std::string_view samplePosition = "~SAMPLE";
// [condition, code, message] TRUE, or that error if the condition is not TRUE.
inline constexpr std::string_view require = "~REQUIRE";
// [extras, name, type, default] It is in no registry.
inline constexpr std::string_view extra = "~EXTRA";

}  // namespace bennu::operators
