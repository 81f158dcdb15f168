// The output formats. Each reads rows to their end, holding a bounded number of them at a time.
#pragma once

#include "interfaces/shell/output.h"

#include <bennu/result_set.h>

#include <span>
#include <string>
#include <vector>

namespace bennu::shell {

// The rows of a result, in some of its columns.
struct Printed {
  enum class Kind : std::uint8_t { Text, Number, Boolean, Binary, Array };

  struct Column {
    int index = 0;
    std::string label;
    Kind kind = Kind::Text;
  };

  // No labels stand for all the columns.
  Printed(ResultSet& result, std::span<const std::string> labels);

  ResultSet& rows;
  std::vector<Column> columns;
};

// These return the number of rows.

// Padded columns under a line of dashes, with numbers to the right. Rows are measured a page at a
// time, and a page that needs wider columns than those before it starts with a new heading.
std::int64_t printTable(const Printed& printed, const Settings& settings, Output& out);
// A line for each value.
std::int64_t printVertical(const Printed& printed, const Settings& settings, Output& out);
// A header line, and then a line for each row, quoted as in RFC 4180 and spelt as COPY reads them.
std::int64_t printSeparated(const Printed& printed, const Settings& settings, Output& out);
// An array with an object for each row.
std::int64_t printJson(const Printed& printed, const Settings& settings, Output& out);

std::int64_t printRows(const Printed& printed, const Settings& settings, Output& out);

[[nodiscard]] std::string jsonOf(const Array& array);
[[nodiscard]] std::string base64Of(std::span<const std::byte> bytes);

}  // namespace bennu::shell
