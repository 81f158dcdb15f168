#include "interfaces/shell/names.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <optional>
#include <stdexcept>

namespace bennu::shell {
namespace {

std::string upperCase(Connection& connection, std::string_view text) {
  auto rows = connection.query<std::string>("SELECT UPPER(?)", text);
  return std::get<0>(*rows.begin());
}

std::string qualified(std::string_view first, std::string_view second) {
  return first.empty() ? std::string(second) : fmt::format("{}.{}", first, second);
}

}  // namespace

std::string inDoubleQuotes(std::string_view name) {
  return '"' + absl::StrReplaceAll(name, {{"\"", "\"\""}}) + '"';
}

std::string patternFor(std::string_view name) {
  return absl::StrReplaceAll(name, {{"\\", "\\\\"}, {"%", "\\%"}, {"_", "\\_"}});
}

std::string TableName::toSql() const {
  return qualified(schema.empty() ? "" : inDoubleQuotes(schema), inDoubleQuotes(name));
}

TableName findTable(Connection& connection, std::string_view written) {
  const std::string exact = absl::StrReplaceAll(written, {{"\"", ""}});
  const std::string upper = upperCase(connection, exact);
  // The match with the highest rank wins. A name without a schema may match a table in any schema,
  // provided that only one schema has such a table.
  std::optional<TableName> best;
  int bestRank = 0;
  int ties = 0;
  for (ResultSet tables = connection.getMetaData().getTables(); tables.next();) {
    const TableName table{tables.getString("TABLE_SCHEM"), tables.getString("TABLE_NAME")};
    const std::string whole = qualified(table.schema, table.name);
    int rank = table.name == exact || table.name == upper ? 1 : 0;
    if (whole == upper) rank = 2;
    if (whole == exact || whole == written) rank = 3;
    ties = rank > bestRank ? 0 : ties + (rank == bestRank ? 1 : 0);
    if (rank > bestRank) best = table;
    bestRank = std::max(bestRank, rank);
  }
  if (!best) throw std::invalid_argument(fmt::format("There is no table {}.", upper));
  if (ties > 0)
    throw std::invalid_argument(
        fmt::format("Several schemas have a table {}. Name the schema too.", upper));
  return *best;
}

std::string formatColumn(Connection& connection, const TableName& table, std::string_view written) {
  written = absl::StripAsciiWhitespace(written);
  const std::string upper = upperCase(connection, written);
  std::string spelling = inDoubleQuotes(upper);
  for (ResultSet columns = connection.getMetaData().getColumns({}, patternFor(table.schema),
                                                               patternFor(table.name));
       columns.next();) {
    const std::string family = columns.getString("COLUMN_FAMILY");
    const std::string name = columns.getString("COLUMN_NAME");
    if (name == written) return inDoubleQuotes(name);
    if (!family.empty() && (qualified(family, name) == written || qualified(family, name) == upper))
      spelling = TableName{family, name}.toSql();
  }
  return spelling;
}

}  // namespace bennu::shell
