// Runs files in the original sqllogictest format, as SQLite's authors publish them.
#pragma once

#include <cstddef>
#include <istream>
#include <vector>

#include "slt/runner.h"

namespace bennu::slt {

struct CorpusOutcome {
  std::size_t records = 0;  // Without those that are for other engines.
  std::vector<Failure> failures;
};

// On a new database in memory. It answers to the name "postgresql".
[[nodiscard]] CorpusOutcome runCorpusFile(std::istream& input);

}  // namespace bennu::slt
