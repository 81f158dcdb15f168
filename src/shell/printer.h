// The output formats. Each has a Printer in a file of its own.
#pragma once

#include <bennu/result_set.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string_view>

namespace bennu::shell {

enum class Format : std::uint8_t { Table, Csv };

// Writes what statements give. A failed write throws std::system_error.
class Printer {
 public:
  virtual ~Printer() = default;

  // Reads `rows` to their end, holding a bounded number of them at a time.
  virtual void printRows(ResultSet& rows) = 0;
  // A line for people, such as "3 rows upserted". Formats that are meant for programs drop it.
  virtual void printSummary(std::string_view summary) = 0;
};

// `out` must outlive the printer.
[[nodiscard]] std::unique_ptr<Printer> makePrinter(Format format, std::FILE* out);

}  // namespace bennu::shell
