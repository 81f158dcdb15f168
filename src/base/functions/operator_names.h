// The registry names of the functions that the binder and the planner treat specially. A list in
// square brackets shows a function's arguments.
#pragma once

#include <string_view>

namespace bennu::operators {

inline constexpr std::string_view concatenate = "||";
inline constexpr std::string_view like = "~LIKE";
inline constexpr std::string_view likeEscape = "~ESCAPE";
inline constexpr std::string_view lower = "LOWER";
inline constexpr std::string_view substring = "SUBSTR";
// [text, start] or [text, start, count] The standard's SUBSTRING(text FROM start FOR count).
inline constexpr std::string_view substringFrom = "~SUBSTRING";
// [text, one character, whether to trim the start, whether to trim the end]
inline constexpr std::string_view trim = "~TRIM";
inline constexpr std::string_view addMonths = "ADD_MONTHS";
inline constexpr std::string_view addMillis = "~PLUS MILLISECONDS";
inline constexpr std::string_view makeArray = "~ARRAY";
// [value, array, a comparison's symbol] Compares the value with ANY element of the array.
inline constexpr std::string_view anyElement = "~ANY";
// [left, right] Tests for equality, where NULL equals NULL.
inline constexpr std::string_view same = "~IS";
// [number] Returns what tells the number from its equals. See base/types/representation.h.
inline constexpr std::string_view representation = "~REPRESENTATION";
// [row count] Returns TRUE, or throws SeveralRows if the count is above 1.
inline constexpr std::string_view isOneRow = "~ONE ROW";
// [key column...] Maps a row's key to a number in [0, 100) for TABLESAMPLE.
inline constexpr std::string_view samplePosition = "~SAMPLE";
// [condition, code, message] Returns TRUE if the condition is TRUE, and otherwise throws the given
// error.
inline constexpr std::string_view require = "~REQUIRE";
// [dynamic columns field, name, type, default] Reads one dynamic column. The binder creates this
// function for each use, so it is not in any registry.
inline constexpr std::string_view extra = "~EXTRA";

}  // namespace bennu::operators
