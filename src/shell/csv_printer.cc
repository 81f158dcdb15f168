#include "csv_printer.h"

#include "terminal_text.h"

#include <fmt/format.h>
#include <unistd.h>

namespace bennu::shell {
namespace {

void appendQuotedIfNeeded(std::string& line, std::string_view value) {
  if (!value.empty() && value.find_first_of(",\"\r\n") == std::string_view::npos) {
    line += value;
    return;
  }
  line += '"';
  for (const char byte : value) {
    if (byte == '"') line += '"';
    line += byte;
  }
  line += '"';
}

}  // namespace

CsvPrinter::CsvPrinter(std::FILE* out) : out_(out), onTerminal_(isatty(fileno(out)) == 1) {}

void CsvPrinter::printRows(ResultSet& rows) {
  const ResultSetMetaData columns = rows.getMetaData();
  const int columnCount = columns.getColumnCount();

  std::string line;
  for (int column = 1; column <= columnCount; ++column) {
    if (column > 1) line += ',';
    appendField(line, columns.getColumnLabel(column));
  }
  fmt::println(out_, "{}", line);

  while (rows.next()) {
    line.clear();
    for (int column = 1; column <= columnCount; ++column) {
      if (column > 1) line += ',';
      if (!rows.isNull(column)) appendField(line, rows.getStringView(column));
    }
    fmt::println(out_, "{}", line);
  }
}

void CsvPrinter::appendField(std::string& line, std::string_view value) const {
  if (onTerminal_) {
    appendQuotedIfNeeded(line, printable(value));
  } else {
    appendQuotedIfNeeded(line, value);
  }
}

}  // namespace bennu::shell
