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

// [text, search] or [text, search, analyzer]
inline constexpr std::string_view match = "MATCH";
// [text, search, analyzer] An aggregate, whose result is an encoded CorpusStatistics.
inline constexpr std::string_view corpus = "~CORPUS";
// [text, search, analyzer, the result of `corpus`]
inline constexpr std::string_view bm25 = "~BM25";

// [text, regular expression] These are PostgreSQL's ~ and ~*.
inline constexpr std::string_view matches = "~MATCHES";
inline constexpr std::string_view matchesIgnoringCase = "~MATCHES IGNORING CASE";
inline constexpr std::string_view bitwiseNot = "~BITWISE NOT";
// [array, subscript] and [array, first subscript, last subscript]
inline constexpr std::string_view element = "ARRAY_ELEM";
inline constexpr std::string_view slice = "~SLICE";
// [text, unit] The value of INTERVAL 'text' unit.
inline constexpr std::string_view interval = "~INTERVAL";
// [sum, count] PostgreSQL's AVG.
inline constexpr std::string_view mean = "~MEAN";
// [value, time zone] Converts a value of any type to JSON.
inline constexpr std::string_view toJson = "~TO JSON";
// [the directions, value...] Returns bytes that sort as the values do. See sortDirection(). The
// directions may be followed by distinctMark.
inline constexpr std::string_view sortKey = "~SORT KEY";

// If the key of a collecting aggregate starts with this byte, rows that have equal keys count once.
inline constexpr char distinctMark = '\2';
// [value] Returns what a JSONB or an INTERVAL is compared and sorted by.
inline constexpr std::string_view orderKey = "~ORDER";

// Returns the character that stands for the direction of one value of a sort key.
constexpr char sortDirection(bool isDescending, bool nullsLast) {
  return static_cast<char>('0' + (isDescending ? 1 : 0) + (nullsLast ? 2 : 0));
}

}  // namespace bennu::operators
