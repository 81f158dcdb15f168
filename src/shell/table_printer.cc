#include "table_printer.h"

#include "summary.h"
#include "terminal_text.h"

#include <fmt/format.h>

#include <string>
#include <vector>

namespace bennu::shell {
namespace {

constexpr std::size_t pageRows = 1000;
constexpr std::size_t pageBytes = 1 << 20;
constexpr std::string_view columnGap = "  ";

struct Cell {
  explicit Cell(std::string_view value) : text(printable(value)), width(displayWidth(text)) {}

  std::string text;
  std::size_t width;
};
using Row = std::vector<Cell>;

struct Column {
  std::size_t width = 0;
  bool alignRight = false;
};

struct Page {
  std::vector<Row> rows;
  bool isLast = false;
};

bool isNumber(int type) {
  switch (type) {
    case Types::TinyInt:
    case Types::SmallInt:
    case Types::Integer:
    case Types::BigInt:
    case Types::Float:
    case Types::Double:
    case Types::Decimal:
    case Types::UnsignedTinyInt:
    case Types::UnsignedSmallInt:
    case Types::UnsignedInt:
    case Types::UnsignedLong:
    case Types::UnsignedFloat:
    case Types::UnsignedDouble: return true;
    default: return false;
  }
}

Page readPage(ResultSet& rows, int columnCount) {
  Page page;
  std::size_t bytes = 0;
  while (page.rows.size() < pageRows && bytes < pageBytes) {
    page.isLast = !rows.next();
    if (page.isLast) break;
    Row& row = page.rows.emplace_back();
    for (int column = 1; column <= columnCount; ++column) {
      row.emplace_back(rows.isNull(column) ? "<null>" : rows.getStringView(column));
      bytes += row.back().text.size();
    }
  }
  return page;
}

// True if any column had to grow.
bool widenToFit(std::vector<Column>& columns, const Page& page) {
  bool grew = false;
  for (const Row& row : page.rows) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (row[i].width <= columns[i].width) continue;
      columns[i].width = row[i].width;
      grew = true;
    }
  }
  return grew;
}

void printRow(std::FILE* out, const std::vector<Column>& columns, const Row& row) {
  std::string line;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t padding = columns[i].width - row[i].width;
    const bool isLast = i + 1 == columns.size();
    if (columns[i].alignRight) line.append(padding, ' ');
    line += row[i].text;
    if (isLast) break;
    if (!columns[i].alignRight) line.append(padding, ' ');
    line += columnGap;
  }
  fmt::println(out, "{}", line);
}

void printHeading(std::FILE* out, const std::vector<Column>& columns, const Row& labels) {
  Row dashes;
  for (const Column& column : columns) dashes.emplace_back(std::string(column.width, '-'));
  printRow(out, columns, labels);
  printRow(out, columns, dashes);
}

}  // namespace

void TablePrinter::printRows(ResultSet& rows) {
  const ResultSetMetaData metaData = rows.getMetaData();
  Row labels;
  std::vector<Column> columns;
  for (int column = 1; column <= metaData.getColumnCount(); ++column) {
    const Cell& label = labels.emplace_back(metaData.getColumnLabel(column));
    columns.push_back({label.width, isNumber(metaData.getColumnType(column))});
  }

  std::int64_t printed = 0;
  for (bool more = true; more;) {
    const Page page = readPage(rows, metaData.getColumnCount());
    const bool grew = widenToFit(columns, page);
    if (grew || printed == 0) printHeading(out_, columns, labels);
    for (const Row& row : page.rows) printRow(out_, columns, row);
    printed += std::ssize(page.rows);
    more = !page.isLast;
  }
  fmt::print(out_, "{} selected\n\n", countOfRows(printed));
}

void TablePrinter::printSummary(std::string_view summary) { fmt::println(out_, "{}", summary); }

}  // namespace bennu::shell
