// Runs files in the original sqllogictest format, as SQLite's authors publish them.
#pragma once

#include <cstddef>
#include <istream>
#include <vector>

#include "slt/runner.h"

namespace bennu::slt {

struct CorpusOutcome {
  std::size_t records = 0;  // This excludes the records that are for other engines.
  std::vector<Failure> failures;
};

// Runs a file on a new in-memory database. For skipif and onlyif, the engine's name is
// "postgresql".
[[nodiscard]] CorpusOutcome runCorpusFile(std::istream& input);

}  // namespace bennu::slt
