#pragma once

#include "slt/record.h"

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <vector>

namespace bennu::slt {

class FormatError : public std::runtime_error {
 public:
  FormatError(int line, const std::string& reason) : std::runtime_error(reason), line_(line) {}

  [[nodiscard]] int line() const { return line_; }

 private:
  int line_;
};

// Parses a .slt file. Throws FormatError at the first malformed record, so that a typing mistake
// never skips a check.
[[nodiscard]] std::vector<Record> readRecords(std::istream& input);

}  // namespace bennu::slt
