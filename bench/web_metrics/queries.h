// The SQL of the web-metrics benchmarks, written once for all engines.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bench::web_metrics {

inline constexpr std::string_view lookupSql =
    "SELECT core, db, active_visitor FROM web_stat "
    "WHERE host = ? AND domain = ? AND feature = ? AND date = ?";
inline constexpr std::string_view rangeSql =
    "SELECT date, core, db, active_visitor FROM web_stat "
    "WHERE host = ? AND domain = ? AND feature = ? AND date >= ? ORDER BY date LIMIT 100";
inline constexpr std::string_view totalsSql =
    "SELECT COUNT(*), SUM(core), SUM(db), SUM(active_visitor) FROM web_stat";

enum class Dialect : std::uint8_t { Bennu, BennuRowsOnly, Sqlite, DuckDb };

struct Query {
  std::string_view name;
  std::string_view afterSelect;  // {day} stands for the date truncated to its day.

  [[nodiscard]] std::string sql(Dialect dialect) const;
};

// Q1 to Q5, the queries of Phoenix's published benchmark.
inline constexpr std::array<Query, 5> fiveQueries{{
    {"Q1", "COUNT(1) FROM web_stat"},
    {"Q2", "host, COUNT(1) FROM web_stat GROUP BY host"},
    {"Q3", "domain, COUNT(1) FROM web_stat GROUP BY domain"},
    {"Q4", "{day}, COUNT(1) FROM web_stat GROUP BY {day}"},
    {"Q5", "COUNT(1) FROM web_stat WHERE core < 10"},
}};

// Returns reports of other kinds. Each has a short result, so that printing does not dominate
// DuckDB's time, and each LIMIT follows an ORDER BY that has no ties.
[[nodiscard]] std::vector<Query> variedQueries();

}  // namespace bench::web_metrics
