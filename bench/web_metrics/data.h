// Generates the rows of the web-metrics table. The functions depend only on their arguments, so
// every engine and every run gets the same rows.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace bench::web_metrics {

// Each of these arrays is in key order.
inline constexpr std::array<std::string_view, 3> hosts{"CS", "EU", "NA"};
inline constexpr std::array<std::string_view, 3> domains{"Apple.com", "Google.com",
                                                         "Salesforce.com"};
inline constexpr std::array<std::string_view, 3> features{"Dashboard", "Login", "Report"};

inline constexpr std::int64_t millisPerDay = 86'400'000;

struct Key {
  std::string_view host;
  std::string_view domain;
  std::string_view feature;
  std::int64_t date = 0;  // In milliseconds since 1970.
};

struct Values {
  std::int64_t core = 0;
  std::int64_t db = 0;
  std::int32_t activeVisitor = 0;
};

struct Row {
  Key key;
  Values values;
};

// Returns row `index` of the table, counting from 0. The date increases by one second a row.
[[nodiscard]] Row rowAt(std::int64_t index);

[[nodiscard]] std::vector<Row> rowsInDateOrder(std::int64_t first, std::int64_t count);

// Returns rows with random keys among the dates of a table of `tableRows` rows. One in 27 has the
// key of an existing row.
[[nodiscard]] std::vector<Row> rowsAtRandomKeys(std::int64_t tableRows, std::int64_t count,
                                                std::uint64_t seed);

// Returns distinct rows of a table of `tableRows` rows, in random order and with new values.
// Requires that `count` is at most `tableRows`.
[[nodiscard]] std::vector<Row> randomOverwrites(std::int64_t tableRows, std::int64_t count,
                                                std::uint64_t seed);

// Returns the keys of distinct rows of the table, in a random order that depends only on the
// arguments.
[[nodiscard]] std::vector<Key> randomStoredKeys(std::int64_t tableRows, std::int64_t count,
                                                std::uint64_t seed);

}  // namespace bench::web_metrics
