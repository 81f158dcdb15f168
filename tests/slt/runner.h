#pragma once

#include "slt/record.h"

#include <string>
#include <vector>

namespace bennu::slt {

struct Failure {
  int line = 0;
  std::string sql;
  std::string expected;
  std::string actual;
};

// Runs all of `records` on a new database in a temporary directory, and returns those that failed.
[[nodiscard]] std::vector<Failure> runRecords(const std::vector<Record>& records);

}  // namespace bennu::slt
