#include "support/twin_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace bennu::test {
namespace {

using Strings = std::vector<std::string>;

const std::vector<TwinTables::Domain>& domains() {
  static const std::vector<TwinTables::Domain> all{
      {"TINYINT", {"-128", "-1", "0", "1", "127"}, {"-129", "128", "0.5", "1.0", "-1e0", "1e30"}},
      {"INTEGER", {"-2147483648", "0", "255", "256", "2147483647"}, {"4294967296", "255.5", "-1"}},
      {"BIGINT",
       {"-9223372036854775808", "-256", "0", "9007199254740993", "9223372036854775807"},
       {"9223372036854775808", "9007199254740992e0", "-0.1"}},
      {"UNSIGNED_SMALLINT", {"0", "1", "256", "32767"}, {"-1", "32768", "1.5"}},
      {"BOOLEAN", {"FALSE", "TRUE"}, {"TRUE"}},
      {"FLOAT", {"-2.5", "0", "0.1", "3e38"}, {"-0.0", "0.1e0", "1e39", "-1e39", "1"}},
      {"DOUBLE", {"-1e300", "-0.5", "0", "0.25", "8"}, {"-0e0", "8.0", "1e-300"}},
      {"DECIMAL",
       {"-100", "-1.51", "-1.5", "0", "1.5", "99.99"},
       {"1.50", "1.5e0", "1e300", "2"},
       true},
      {"DECIMAL(6, 2)", {"-9999.99", "0", "0.1", "10", "10.01"}, {"0.105", "10e0", "10000"}, true},
      {"DECIMAL(30, 4)",
       {"-99999999999999999999999.5", "0", "0.0001", "12345678901234567890"},
       {"1"},
       true},
      {"DATE",
       {"DATE '1969-12-31 23:59:59.999'", "DATE '1970-01-01'", "DATE '2024-03-01'",
        "DATE '9999-12-31'"},
       {"TIMESTAMP '2024-03-01 00:00:00.000000001'", "TIMESTAMP '1970-01-01'",
        "DATE '2000-01-01'"}},
      {"TIMESTAMP",
       {"TIMESTAMP '1950-01-01'", "TIMESTAMP '2024-03-01'",
        "TIMESTAMP '2024-03-01 00:00:00.000000001'"},
       {"DATE '2024-03-01'", "DATE '2030-01-01'"}},
      {"VARCHAR",
       {"''", "'a'", "'ab'", "'a b'", "'abc'", "'b'", "'é'"},
       {"'aa'", "'a '", "'z'"},
       true},
      {"CHAR(3)", {"''", "'a'", "'ab'", "'abc'", "'b'"}, {"'a  '", "'abcd'", "'aa'"}},
      {"VARBINARY",
       {"x''", "x'00'", "x'0000'", "x'0001'", "x'01'", "x'ff'", "x'ffff'"},
       {"x'0100'", "x'fe'", "x'ff00'"},
       true},
      {"BINARY(2)", {"x'0000'", "x'00ff'", "x'0100'", "x'ffff'"}, {"x'01'", "x'ffff00'"}},
  };
  return all;
}

constexpr auto comparisons =
    std::to_array<std::string_view>({"=", "=", "<", "<=", ">", ">=", "<>"});
constexpr auto patterns = std::to_array<std::string_view>(
    {"'a%'", "'ab%'", "'a_c'", "'%b'", "'ab'", "'%'", "'é%'", "''"});

std::string list(const Strings& items) { return fmt::format("{}", fmt::join(items, ", ")); }

}  // namespace

std::string onTable(std::string sql, std::string_view table) {
  constexpr std::string_view place = "{table}";
  return sql.replace(sql.find(place), place.size(), table);
}

TwinTables::TwinTables(std::uint64_t seed, int spread) : random_(seed), spread_(spread) {
  for (std::size_t left = below(4); left > 0; --left) {
    columns_.push_back(randomColumn(fmt::format("K{}", ++names_), true));
  }
  const auto place =
      static_cast<std::ptrdiff_t>(oneIn(2) ? columns_.size() : below(columns_.size() + 1));
  columns_.insert(columns_.begin() + place, {.name = "N", .isDescending = oneIn(3)});
  keySize_ = columns_.size();
  for (int i = 0; i < 3; ++i) columns_.push_back(randomColumn(fmt::format("V{}", ++names_), false));
}

TwinTables::Column TwinTables::randomColumn(std::string name, bool isKey) {
  const Domain& domain = domains()[below(domains().size())];
  return {std::move(name), &domain, !isKey || (domain.isVariableWidth && !oneIn(3)), oneIn(3)};
}

const TwinTables::Column& TwinTables::anyColumn() {
  // This favours the leading columns, because conditions on them produce key ranges.
  return columns_[std::min(below(columns_.size()), below(columns_.size()))];
}

std::vector<std::string> TwinTables::createTables(std::string_view partitions) {
  Strings definitions;
  Strings key;
  for (const Column& column : columns_) {
    definitions.push_back(fmt::format("{} {}{}", column.name,
                                      column.domain ? column.domain->type : "INTEGER",
                                      column.isNullable ? "" : " NOT NULL"));
    if (key.size() < keySize_) key.push_back(column.name + (column.isDescending ? " DESC" : ""));
  }
  return {fmt::format("CREATE TABLE subject ({}, PRIMARY KEY ({})) {} GUIDE_POSTS_WIDTH = {}",
                      list(definitions), list(key),
                      partitions.empty()
                          ? fmt::format("SALT_BUCKETS = {},", oneIn(2) ? 0 : 1 + below(5))
                          : partitions,
                      40 * (1 + below(spread_))),
          fmt::format("CREATE TABLE oracle (id VARCHAR PRIMARY KEY, {}) COLUMNAR = FALSE",
                      list(definitions))};
}

std::string TwinTables::createIndex() {
  std::vector<Column> shuffled = columns_;
  std::ranges::shuffle(shuffled, random_);
  const std::size_t keys = 1 + below(2);
  Strings key;
  Strings included;
  for (const Column& column : shuffled) {
    if (key.size() < keys) {
      key.push_back(column.name + (oneIn(3) ? " DESC" : ""));
    } else if (included.empty() || !oneIn(8)) {
      included.push_back(column.name);
    }
  }
  return fmt::format("CREATE INDEX i{} ON subject ({}) INCLUDE ({}){}", ++names_, list(key),
                     list(included), oneIn(3) ? fmt::format(" SALT_BUCKETS = {}", below(4)) : "");
}

std::string TwinTables::storedValue(const Column& column) {
  if (!column.domain) return std::to_string(below(spread_));
  if (column.isNullable && oneIn(5)) return "NULL";
  return std::string(column.domain->stored[below(column.domain->stored.size())]);
}

std::string TwinTables::probe(const Column& column) {
  if (oneIn(25)) return "NULL";
  if (!column.domain || !oneIn(3)) return storedValue(column);
  return std::string(column.domain->probes[below(column.domain->probes.size())]);
}

std::vector<std::string> TwinTables::upsert(int rows) {
  std::vector<Column> written = columns_;
  if (oneIn(3)) written.erase(written.begin() + static_cast<std::ptrdiff_t>(keySize_ + below(3)));
  Strings names;
  for (const Column& column : written) names.push_back(column.name);
  Strings subjectRows;
  Strings oracleRows;
  for (int row = 0; row < rows; ++row) {
    Strings values;
    for (const Column& column : written) values.push_back(storedValue(column));
    std::string id = fmt::format("{}", fmt::join(std::span(values).first(keySize_), "|"));
    std::ranges::replace(id, '\'', '`');
    subjectRows.push_back(fmt::format("({})", list(values)));
    oracleRows.push_back(fmt::format("('{}', {})", id, list(values)));
  }
  return {fmt::format("UPSERT INTO subject ({}) VALUES {}", list(names), list(subjectRows)),
          fmt::format("UPSERT INTO oracle (id, {}) VALUES {}", list(names), list(oracleRows))};
}

std::string TwinTables::updateOrDelete() {
  const std::string condition = fmt::format("{} AND n % {} = 0", predicate(1), 1 + below(spread_));
  if (oneIn(2)) return fmt::format("DELETE FROM {{table}} WHERE {}", condition);
  const Column& column = columns_[keySize_ + below(3)];
  return fmt::format("UPDATE {{table}} SET {} = {} WHERE {}", column.name, storedValue(column),
                     condition);
}

std::string TwinTables::alter() {
  if (columns_.size() > keySize_ + 3) {
    const auto dropped = columns_.begin() + static_cast<std::ptrdiff_t>(keySize_ + below(4));
    const std::string name = dropped->name;
    columns_.erase(dropped);
    return fmt::format("ALTER TABLE {{table}} DROP COLUMN {}", name);
  }
  const Column& added = columns_.emplace_back(randomColumn(fmt::format("V{}", ++names_), false));
  return fmt::format("ALTER TABLE {{table}} ADD {} {} DEFAULT {} CASCADE INDEX ALL", added.name,
                     added.domain->type, storedValue(added));
}

std::string TwinTables::test(const Column& column) {
  const std::string_view negation = oneIn(5) ? "NOT " : "";
  const bool isText = column.domain && column.domain->type.find("CHAR") != std::string_view::npos;
  if (isText && oneIn(3)) {
    if (oneIn(4))
      return fmt::format("SUBSTR({}, 1, {}) = {}", column.name, below(3), probe(column));
    return fmt::format("{} {}LIKE {}", column.name, negation, patterns.at(below(patterns.size())));
  }
  if (oneIn(10)) return fmt::format("{} IS {}NULL", column.name, oneIn(2) ? "NOT " : "");
  Strings values;
  for (std::size_t left = 2 + below(3); left > 0; --left) values.push_back(probe(column));
  if (oneIn(4)) return fmt::format("{} {}IN ({})", column.name, negation, list(values));
  if (oneIn(4))
    return fmt::format("{} {}BETWEEN {} AND {}", column.name, negation, values[0], values[1]);
  return fmt::format("{} {} {}", column.name, comparisons.at(below(comparisons.size())), values[0]);
}

std::string TwinTables::rowTest() {
  const std::span<const Column> columns =
      std::span(columns_).first(std::max<std::size_t>(2, 1 + below(keySize_)));
  const auto row = [&](bool isNames) {
    Strings fields;
    for (const Column& column : columns) fields.push_back(isNames ? column.name : probe(column));
    return fmt::format("({})", list(fields));
  };
  if (!oneIn(3)) {
    const std::string_view comparison = comparisons.at(below(comparisons.size()));
    return fmt::format("{} {} {}", row(true), comparison, row(false));
  }
  Strings items;
  for (std::size_t left = oneIn(10) ? 70 : 3; left > 0; --left) items.push_back(row(false));
  return fmt::format("{} IN ({})", row(true), list(items));
}

std::string TwinTables::predicate(int depth) {
  if (depth == 0 || oneIn(3)) return oneIn(6) ? rowTest() : test(anyColumn());
  Strings terms;
  for (std::size_t left = 2 + below(2); left > 0; --left) terms.push_back(predicate(depth - 1));
  const std::string_view negation = oneIn(8) ? "NOT " : "";
  return fmt::format("{}({})", negation, fmt::join(terms, oneIn(2) ? " AND " : " OR "));
}

std::string TwinTables::where() {
  if (oneIn(8)) return "";
  if (oneIn(2)) return " WHERE " + predicate(2);
  Strings terms;
  for (const Column& column : std::span(columns_).first(1 + below(keySize_))) {
    terms.push_back(oneIn(2) ? column.name + " = " + storedValue(column) : test(column));
  }
  return fmt::format(" WHERE {}", fmt::join(terms, " AND "));
}

std::string TwinTables::orderBy(std::span<const Column> columns) {
  const bool isReversed = oneIn(2);
  Strings keys;
  for (const Column& column : columns) {
    const bool isDescending = (column.isDescending != isReversed) != oneIn(12);
    const bool nullsLast = isReversed != oneIn(6);
    keys.push_back(column.name + (isDescending ? " DESC" : "") + (nullsLast ? " NULLS LAST" : ""));
  }
  const std::size_t limit = below(30);
  return " ORDER BY " + list(keys) +
         (oneIn(2) ? fmt::format(" LIMIT {} OFFSET {}", limit, below(4)) : "");
}

std::string TwinTables::aggregates() {
  Strings calls{"COUNT(*)"};
  for (std::size_t left = below(4); left > 0; --left) {
    const Column& column = columns_[below(columns_.size())];
    const std::array<std::string, 7> choices{
        fmt::format("COUNT({})", column.name),
        fmt::format("COUNT(DISTINCT {})", column.name),
        fmt::format("MIN({})", column.name),
        fmt::format("MAX({})", column.name),
        fmt::format("SUM(CASE WHEN {} THEN n * 2 ELSE -1 END)", predicate(1)),
        fmt::format("COUNT(DISTINCT CAST({} IS NULL AS VARCHAR) || n % 3)", column.name),
        column.domain && column.domain->type.starts_with("DECIMAL")
            ? fmt::format("SUM({} * 3)", column.name)
            : "AVG(n)"};
    calls.push_back(choices.at(below(choices.size())));
  }
  return list(calls);
}

TwinTables::Query TwinTables::query() {
  constexpr auto hints =
      std::to_array<std::string_view>({"", "", "", "", "SKIP_SCAN", "RANGE_SCAN", "NO_INDEX",
                                       "USE_INDEX_OVER_DATA_TABLE", "SERIAL"});
  const std::string select = fmt::format("SELECT /*+ {} */", hints.at(below(hints.size())));
  const std::string source = "FROM {table}" + where();
  std::vector<Column> columns(columns_.begin(),
                              columns_.begin() + static_cast<std::ptrdiff_t>(keySize_));
  if (oneIn(3)) columns.insert(columns.begin(), columns_[below(columns_.size())]);
  if (oneIn(8)) return {fmt::format("{} {} {}", select, aggregates(), source), true};

  const bool isGrouped = oneIn(3);
  const bool isOrdered = oneIn(2);
  if (isGrouped) columns.resize(1 + below(columns.size()));
  Strings names;
  for (const Column& column : isGrouped ? columns : columns_) names.push_back(column.name);
  const std::string order = isOrdered ? orderBy(columns) : "";
  if (!isGrouped) return {fmt::format("{} {} {}{}", select, list(names), source, order), isOrdered};
  return {fmt::format("{0} {1}, {2} {3} GROUP BY {1}{4}", select, list(names), aggregates(), source,
                      order),
          isOrdered};
}

}  // namespace bennu::test
