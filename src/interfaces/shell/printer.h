// The output formats. Each printer reads a result set to its end, and holds only a bounded number
// of rows at a time.
#pragma once

#include "interfaces/shell/output.h"

#include <bennu/result_set.h>

#include <span>
#include <string>
#include <vector>

namespace bennu::shell {

// A result set, and the columns of it that are to be printed.
struct PrintableResult {
  enum class Kind : std::uint8_t { Text, Number, Boolean, Binary, Array };

  struct Column {
    int index = 0;
    std::string label;
    Kind kind = Kind::Text;
  };

  // Selects the columns with these labels, or all the columns if `labels` is empty.
  PrintableResult(ResultSet& result, std::span<const std::string> labels);

  ResultSet& rows;
  std::vector<Column> columns;
};

// Each print function returns the number of rows that it printed.

// Prints padded columns under a heading and a line of dashes, with numbers aligned to the right.
// Widths are measured a page of rows at a time, and a page that needs wider columns than the pages
// before it starts with a new heading.
std::int64_t printTable(const PrintableResult& printed, const Settings& settings, Output& out);
// Prints each value on its own line, after its label.
std::int64_t printVertical(const PrintableResult& printed, const Settings& settings, Output& out);
// Prints CSV or TSV: a header line, and then a line for each row. Values are quoted as in RFC 4180,
// and formatted so that COPY can read them back.
std::int64_t printSeparated(const PrintableResult& printed, const Settings& settings, Output& out);
// Prints a JSON array with an object for each row.
std::int64_t printJson(const PrintableResult& printed, const Settings& settings, Output& out);

// Prints the rows in the format that `settings` selects.
std::int64_t printRows(const PrintableResult& printed, const Settings& settings, Output& out);

[[nodiscard]] std::string jsonOf(const Array& array);
[[nodiscard]] std::string base64Of(std::span<const std::byte> bytes);

}  // namespace bennu::shell
