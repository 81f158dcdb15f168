#include "web_metrics/queries.h"

#include <fmt/format.h>

namespace bench::web_metrics {
namespace {

std::string_view dayExpression(Dialect dialect) {
  if (dialect == Dialect::Sqlite) return "date / 86400000 * 86400000";
  if (dialect == Dialect::DuckDb) return "date_trunc('day', date)";
  return "TRUNC(date, 'DAY')";
}

}  // namespace

std::string Query::sql(Dialect dialect) const {
  const std::string_view day = dayExpression(dialect);
  const std::string select =
      dialect == Dialect::BennuRowsOnly ? "SELECT /*+ NO_COLUMNAR */ " : "SELECT ";
  return select + fmt::format(fmt::runtime(afterSelect), fmt::arg("day", day));
}

std::vector<Query> variedQueries() {
  return {
      {"averages_by_domain",
       "domain, SUM(core), SUM(db), AVG(core), AVG(db) FROM web_stat GROUP BY domain"},
      {"sums_by_host", "host, COUNT(1), SUM(core), SUM(db) FROM web_stat GROUP BY host"},
      {"sums_by_domain", "domain, COUNT(1), SUM(active_visitor) FROM web_stat GROUP BY domain"},
      {"sums_by_day", "{day}, COUNT(1), SUM(core), SUM(db) FROM web_stat GROUP BY {day}"},
      {"comparisons",
       "COUNT(*), SUM(active_visitor) FROM web_stat "
       "WHERE core BETWEEN 100 AND 300 AND (db > active_visitor OR db < 50)"},
      {"like",
       "feature, COUNT(*), SUM(db) FROM web_stat "
       "WHERE domain LIKE '%le.c%' AND feature NOT LIKE 'L_g%' GROUP BY feature"},
      {"case",
       "host, SUM(CASE WHEN core < 100 THEN db WHEN core < 400 THEN 1 ELSE 0 END), "
       "COUNT(CASE WHEN feature = 'Login' THEN 1 END) FROM web_stat GROUP BY host"},
      {"arithmetic",
       "SUM(core * db + active_visitor), SUM((db - core) * 3), SUM(active_visitor % 7) "
       "FROM web_stat"},
      {"groups_500", "core, COUNT(*), MIN(db), MAX(active_visitor) FROM web_stat GROUP BY core"},
      {"groups_30_thousand",
       "feature, active_visitor, SUM(db) AS total FROM web_stat GROUP BY feature, active_visitor "
       "ORDER BY total DESC, feature, active_visitor LIMIT 20"},
      {"groups_1_million",
       "core, db, COUNT(*), SUM(active_visitor) AS total FROM web_stat GROUP BY core, db "
       "ORDER BY total DESC, core, db LIMIT 20"},
      {"distinct_by_domain",
       "domain, COUNT(DISTINCT active_visitor) FROM web_stat GROUP BY domain"},
      {"distinct_1_million", "COUNT(DISTINCT core * 2000 + db) FROM web_stat"},
      {"top_10",
       "host, domain, feature, date, active_visitor FROM web_stat "
       "ORDER BY active_visitor DESC, date LIMIT 10"},
  };
}

}  // namespace bench::web_metrics
