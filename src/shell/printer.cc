#include "printer.h"

#include "csv_printer.h"
#include "table_printer.h"

#include <stdexcept>

namespace bennu::shell {

std::unique_ptr<Printer> makePrinter(Format format, std::FILE* out) {
  switch (format) {
    case Format::Table: return std::make_unique<TablePrinter>(out);
    case Format::Csv: return std::make_unique<CsvPrinter>(out);
  }
  throw std::invalid_argument("Unknown output format");
}

}  // namespace bennu::shell
