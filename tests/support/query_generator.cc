#include "support/query_generator.h"

#include <fmt/format.h>

#include <algorithm>

namespace bennu::test {
namespace {

constexpr int tableCount = 3;
constexpr std::string_view columns = "id INTEGER NOT NULL, a INTEGER, b BIGINT, s VARCHAR";

std::vector<std::string> both(std::vector<std::string> one, const std::vector<std::string>& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

}  // namespace

std::string QueryGenerator::oneOf(std::initializer_list<const char*> choices) {
  return choices.begin()[below(static_cast<int>(choices.size()))];
}

std::vector<std::string> QueryGenerator::plainTables() {
  std::vector<std::string> statements;
  statements.reserve(tableCount);
  for (int table = 0; table < tableCount; ++table)
    statements.push_back(fmt::format("CREATE TABLE t{} ({}, PRIMARY KEY (id))", table, columns));
  return statements;
}

QueryGenerator::Configuration QueryGenerator::configuration() {
  Configuration made;
  for (int table = 0; table < tableCount; ++table) {
    const bool hasRanges = below(3) == 0;
    const std::string layout =
        hasRanges
            ? fmt::format("PARTITION BY {}RANGE (id) (PARTITION VALUES < 8, PARTITION 8 <= VALUES)",
                          oneOf({"", "HASH PARTITIONS 2, "}))
            : oneOf({"", "SALT_BUCKETS = 3", "COLUMNAR = FALSE", "VERSIONS = 2"});
    made.before.push_back(fmt::format("CREATE TABLE t{} ({}, PRIMARY KEY (id{})) {}", table,
                                      columns, oneOf({"", " DESC"}), layout));
    for (int index = below(3); index > 0; --index) {
      const std::string keys = oneOf(
          {"(a)", "(b DESC, a)", "(s) INCLUDE (a, b)", "(a) INCLUDE (b, s) WHERE a IS NOT NULL"});
      (below(2) == 0 ? made.before : made.after)
          .push_back(fmt::format("CREATE INDEX i{0}_{1} ON t{0} {2}", table, index, keys));
    }
    if (below(3) > 0)
      (below(2) == 0 ? made.between : made.after)
          .push_back(fmt::format("UPDATE STATISTICS t{}", table));
    if (hasRanges && below(3) > 0)
      made.after.push_back(fmt::format("ALTER TABLE t{} ARCHIVE RANGE PARTITION {}", table,
                                       oneOf({"VALUES < 8", "8 <= VALUES"})));
  }
  made.properties = oneOf({";Threads=1", ";Threads=3"});
  made.properties += oneOf({"", "", ";MemoryLimit=1KB"});
  return made;
}

std::vector<std::string> QueryGenerator::writes() {
  const auto value = [&] {
    return below(6) == 0 ? "NULL" : std::to_string(below(7) * (below(9) == 0 ? 100'000 : 1));
  };
  std::vector<std::string> statements;
  for (int table = 0; table < tableCount; ++table) {
    for (int id = below(8) == 0 ? 0 : below(25); id > 0; --id) {
      statements.push_back(fmt::format("INSERT INTO t{} VALUES ({}, {}, {}, {})", table, id,
                                       value(), value(),
                                       oneOf({"NULL", "''", "'ash'", "'elm'", "'oak'"})));
    }
    statements.push_back(
        fmt::format("UPDATE t{} SET a = {} WHERE id % 5 = {}", table, value(), below(5)));
    statements.push_back(fmt::format("DELETE FROM t{} WHERE id % 11 = {}", table, below(11)));
  }
  std::ranges::shuffle(statements, random_);
  return statements;
}

QueryGenerator::Split QueryGenerator::split() {
  Aliases own;
  const std::string from = rows(own, {}, below(2), 2);
  const std::string whole = fmt::format("SELECT {}, {}.s {}", column(own), own.back(), from);
  return {whole,
          fmt::format("{0} AND ({1}) UNION ALL {0} AND NOT ({1}) UNION ALL {0} AND ({1}) IS NULL",
                      whole, condition(own, below(3)))};
}

std::string QueryGenerator::column(const Aliases& aliases) {
  return aliases[below(static_cast<int>(aliases.size()))] + oneOf({".id", ".a", ".a", ".b"});
}

std::string QueryGenerator::aggregate(const Aliases& aliases) {
  if (below(4) == 0) return "COUNT(*)";
  return fmt::format("{}{})", oneOf({"COUNT(", "COUNT(DISTINCT ", "SUM(", "MIN(", "MAX("}),
                     column(aliases));
}

std::string QueryGenerator::number(const Aliases& aliases, int depth) {
  Aliases own;
  switch (below(depth > 0 ? 9 : 6)) {
    case 0: return std::to_string(below(7));
    case 1: return fmt::format("({} {} {})", column(aliases), oneOf({"+", "-"}), column(aliases));
    case 2: return fmt::format("COALESCE({}, 1)", column(aliases));
    case 6: {
      const std::string from = rows(own, aliases, depth - 1, 2);
      return fmt::format("(SELECT {} {})", aggregate(own), from);
    }
    case 7: {
      const std::string from = rows(own, aliases, depth - 1, 1);
      return fmt::format("(SELECT {} AS v {} ORDER BY v LIMIT 1 OFFSET {})",
                         number(both(own, aliases), 0), from, below(2));
    }
    case 8:
      return fmt::format("CASE {} WHEN TRUE THEN 1 WHEN FALSE THEN 0 END",
                         "(" + condition(aliases, depth) + ")");
    default: return column(aliases);
  }
}

std::string QueryGenerator::oneColumn(const Aliases& outer, int depth) {
  Aliases own;
  const std::string from = rows(own, outer, depth, 2);
  switch (below(5)) {
    case 0: return fmt::format("SELECT {} {} GROUP BY {}", aggregate(own), from, column(own));
    case 1: {
      Aliases other;
      const std::string otherFrom = rows(other, outer, 0, 1);
      return fmt::format("SELECT {} {} {} SELECT {} {}", column(own), from,
                         oneOf({"UNION", "UNION ALL", "EXCEPT", "INTERSECT"}), column(other),
                         otherFrom);
    }
    default: return fmt::format("SELECT {} {}", number(own, 0), from);
  }
}

std::string QueryGenerator::condition(const Aliases& aliases, int depth) {
  Aliases own;
  switch (below(depth > 0 ? 9 : 4)) {
    case 0: return column(aliases) + oneOf({" IS NULL", " IS NOT NULL", " IN (1, 2, 5)"});
    case 4:
      return fmt::format("({} {} {})", condition(aliases, depth - 1), oneOf({"AND", "OR"}),
                         condition(aliases, depth));
    case 5: return fmt::format("{}EXISTS ({})", oneOf({"", "NOT "}), oneColumn(aliases, depth - 1));
    case 6:
    case 7:
      return fmt::format("{} {}IN ({})", number(aliases, 0), oneOf({"", "NOT "}),
                         oneColumn(aliases, depth - 1));
    case 8: {
      const std::string from = rows(own, aliases, depth - 1, 1);
      return fmt::format("({}, {}) {}IN (SELECT {}, {} {})", column(aliases), column(aliases),
                         oneOf({"", "NOT "}), column(own), column(own), from);
    }
    default:
      return fmt::format("{} {} {}", column(aliases), oneOf({"=", "<>", "<", ">="}),
                         number(aliases, depth));
  }
}

std::string QueryGenerator::link(const Aliases& own, const Aliases& others) {
  if (below(6) == 0) return fmt::format("{}.s = {}.s", own.back(), others.back());
  const std::string first =
      fmt::format("{} {} {}", column(own), oneOf({"=", "=", "=", "<"}), column(others));
  return below(4) > 0 ? first
                      : fmt::format("{} {} {}", first, oneOf({"AND", "AND", "OR"}),
                                    condition(both(own, others), 0));
}

std::string QueryGenerator::window(const std::string& alias) {
  const std::string partition =
      below(2) == 0 ? fmt::format("PARTITION BY {}.{}", alias, oneOf({"s", "b"})) : "";
  const std::string order =
      fmt::format("ORDER BY {}.a {}", alias, oneOf({"", "NULLS LAST", "DESC NULLS FIRST"}));
  const std::string frame =
      fmt::format("BETWEEN {} AND {}", oneOf({"UNBOUNDED PRECEDING", "3 PRECEDING", "CURRENT ROW"}),
                  oneOf({"CURRENT ROW", "2 FOLLOWING", "UNBOUNDED FOLLOWING"}));
  if (below(2) == 0) {
    return fmt::format("{} OVER ({} {} RANGE {})",
                       oneOf({"SUM(b)", "MIN(id)", "COUNT(*)", "RANK()", "DENSE_RANK()"}),
                       partition, order, frame);
  }
  return fmt::format(
      "{} OVER ({} {}, id ROWS {})",
      oneOf({"SUM(b)", "MAX(b)", "LAG(b, 2, 0)", "NTILE(3)", "LAST_VALUE(b)", "NTH_VALUE(b, 2)"}),
      partition, order, frame);
}

// Each source has the columns of a table, and no two of its rows have the same ID. Sources can
// therefore nest, and any LIMIT among them has just one right answer.
std::string QueryGenerator::source(const Aliases& outer, int depth) {
  const int form = below(18);
  std::string table = fmt::format("t{}", below(3));
  if (form > 7) return table;
  std::string from = below(2) == 0 ? table : fmt::format("{} {}", source({}, 0), table);
  if (depth > 0 && !outer.empty() && below(2) == 0) {
    from += " WHERE " + link({table}, outer);
  } else if (below(3) == 0) {
    from += " WHERE " + condition({table}, 0);
  }
  const std::string order = oneOf({"id", "id DESC", "b, id", "a DESC NULLS LAST, id DESC"});
  switch (form) {
    case 0:
      return fmt::format("(SELECT MIN(id) AS id, a, COUNT(b) AS b, MAX(s) AS s FROM {} GROUP BY a)",
                         from);
    case 1: return fmt::format("(SELECT id, {} AS a, b, s FROM {})", window(table), from);
    case 2: return fmt::format("(SELECT id, 3 AS a, b, s FROM {} ORDER BY b, id LIMIT 6)", from);
    case 3: return fmt::format("(SELECT * FROM {} ORDER BY {})", from, order);
    case 4:
      return fmt::format("(SELECT * FROM {} ORDER BY {} LIMIT {} OFFSET {})", from, order,
                         1 + below(9), below(3));
    case 5: return fmt::format("(SELECT DISTINCT id, a, b, s FROM {})", from);
    case 6:
      return fmt::format(
          "(SELECT id * 2 AS id, a, b, s FROM {} {} SELECT id * 2 + 1, a, b, s FROM t{})", from,
          oneOf({"UNION", "UNION ALL"}), below(3));
    default: return fmt::format("(SELECT 30 - id AS id, COALESCE(a, 1) AS a, b, s FROM {})", from);
  }
}

std::string QueryGenerator::rows(Aliases& own, const Aliases& outer, int depth, int maxTables) {
  std::string sql = "FROM";
  for (int count = 1 + below(maxTables); count > 0; --count) {
    const Aliases earlier = own;
    own.push_back(fmt::format("x{}", ++aliasCount_));
    const std::string kind = oneOf({"", "", "LEFT", "LEFT", "RIGHT", "FULL"});
    if (!earlier.empty()) sql += fmt::format(" {} JOIN", kind);
    sql += fmt::format(" {} {}", source(outer, depth), own.back());
    if (earlier.empty()) continue;
    sql += " ON " + link({own.back()}, earlier);
    if (kind != "FULL" && below(5) == 0) sql += " AND " + condition(own, depth);
  }

  std::string where = below(2) == 0 ? condition(both(own, outer), depth) : "1 = 1";
  if (!outer.empty() && below(4) > 0) where += fmt::format(" AND ({})", link(own, outer));
  return fmt::format("{} WHERE {}", sql, where);
}

std::string QueryGenerator::query() {
  Aliases own;
  const std::string from = rows(own, {}, below(3), 3);
  const std::string hint = below(4) == 0 ? "/*+ USE_SORT_MERGE_JOIN */" : "";
  switch (below(5)) {
    case 2:
      return fmt::format("SELECT {} {}, {} {} ORDER BY 1{}, 2 LIMIT {} OFFSET {}", hint,
                         column(own), column(own), from, oneOf({"", " DESC NULLS LAST"}),
                         1 + below(4), below(2));
    case 0:
      return fmt::format("SELECT {0} {1}, {2}, {3} {4} GROUP BY {1}", hint, column(own),
                         aggregate(own), aggregate(own), from);
    case 1:
      return fmt::format("SELECT {} DISTINCT {}, {}.s {} ORDER BY 1", hint, number(own, 1),
                         own.back(), from);
    default:
      return fmt::format("SELECT {} {}, {}, {} {}", hint, column(own), column(own), number(own, 2),
                         from);
  }
}

}  // namespace bennu::test
