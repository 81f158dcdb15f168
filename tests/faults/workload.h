// Generates seeded steps that use every kind of write, and records the state that each step leaves
// when there is no fault.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/result_text.h"

namespace bennu::test {

// With these properties, a few hundred rows are enough to be sealed, and a few thousand are enough
// for a bulk commit. The later stores share a column family.
inline constexpr const char* smallSizes = ";Threads=2;ChunkRows=64;MemoryLimit=2MB;OwnFamilies=6";

// Describes all the tables, with their definitions, indexes, tiers and rows.
[[nodiscard]] std::string describeAll(Connection& connection);
// Opens the database in `folder`, expects it to pass CHECK DATABASE, and returns describeAll().
[[nodiscard]] std::string describeChecked(const std::filesystem::path& folder);

struct Workload {
  // Each step is atomic. Some steps fail, such as a write to a table that has been dropped.
  std::vector<std::string> steps;
  Lines outcomes;  // The outcome of each step: "ok" or "error N".
  // states[N] is the state after N steps.
  std::vector<std::string> states;

  Workload(std::uint64_t seed, int randomSteps);

  // Returns the highest N from `least` to `most` for which states[N] is `state`, or -1.
  [[nodiscard]] int findState(const std::string& state, int least, int most) const;
};

}  // namespace bennu::test
