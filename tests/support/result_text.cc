#include "support/result_text.h"

#include <numeric>

namespace bennu::test {
namespace {

Lines readColumns(ResultSet& rows, const std::vector<int>& columns) {
  Lines lines;
  while (rows.next()) {
    std::string& line = lines.emplace_back();
    std::string_view separator;
    for (const int column : columns) {
      line += separator;
      line += rows.isNull(column) ? "NULL" : rows.getString(column);
      separator = "|";
    }
  }
  return lines;
}

}  // namespace

Lines rowsOf(ResultSet& rows) {
  std::vector<int> columns(rows.getMetaData().getColumnCount());
  std::iota(columns.begin(), columns.end(), 1);
  return readColumns(rows, columns);
}

Lines rowsOf(ResultSet&& rows) { return rowsOf(rows); }

Lines rowsOf(Connection& connection, std::string_view sql) {
  return rowsOf(connection.createStatement().executeQuery(sql));
}

Lines columnsOf(ResultSet rows, const std::vector<std::string>& labels) {
  std::vector<int> columns;
  columns.reserve(labels.size());
  for (const std::string& label : labels) columns.push_back(rows.findColumn(label));
  return readColumns(rows, columns);
}

Lines labelsOf(const ResultSetMetaData& columns) {
  Lines labels;
  for (int column = 1; column <= columns.getColumnCount(); ++column) {
    labels.push_back(columns.getColumnLabel(column));
  }
  return labels;
}

std::string planOf(Connection& connection, std::string_view sql) {
  std::string plan;
  for (const auto& [line] : connection.query<std::string>("EXPLAIN " + std::string(sql))) {
    plan += line + '\n';
  }
  return plan;
}

}  // namespace bennu::test
