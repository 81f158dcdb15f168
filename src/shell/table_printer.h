#pragma once

#include "printer.h"

namespace bennu::shell {

// Padded columns under a line of dashes, with numbers to the right and <null> for NULL.
//
// Rows are measured a page at a time, so that a result of any size streams. A page that needs
// wider columns than those before it starts with a new heading.
class TablePrinter final : public Printer {
 public:
  explicit TablePrinter(std::FILE* out) : out_(out) {}

  void printRows(ResultSet& rows) override;
  void printSummary(std::string_view summary) override;

 private:
  std::FILE* out_;
};

}  // namespace bennu::shell
