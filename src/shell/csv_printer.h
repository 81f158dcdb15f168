#pragma once

#include "printer.h"

#include <string>

namespace bennu::shell {

// A header line, then a line for each row, quoted as in RFC 4180. NULL is an empty field and the
// empty string is "". Values are written exactly, except that a terminal gets them printable().
class CsvPrinter final : public Printer {
 public:
  explicit CsvPrinter(std::FILE* out);

  void printRows(ResultSet& rows) override;
  void printSummary(std::string_view /*summary*/) override {}

 private:
  void appendField(std::string& line, std::string_view value) const;

  std::FILE* out_;
  bool onTerminal_;
};

}  // namespace bennu::shell
