// Seeded steps that use every way of writing, and the state that each leaves when nothing goes
// wrong.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "support/result_text.h"

namespace bennu::test {

// With these, a few hundred rows are sealed, and a few thousand are a bulk commit.
inline constexpr const char* smallSizes = ";Threads=2;ChunkRows=64;MemoryLimit=2MB";

// The tables with their definitions, indexes, tiers and rows.
[[nodiscard]] std::string describeAll(Connection& connection);
// The same for a closed database, which must also pass CHECK DATABASE.
[[nodiscard]] std::string describeChecked(const std::filesystem::path& folder);

struct Workload {
  // Each is atomic. Some fail, as a write to a table that has been dropped does.
  std::vector<std::string> steps;
  Lines outcomes;  // "ok" or "error N".
  // State N is that after N steps.
  std::vector<std::string> states;

  Workload(std::uint64_t seed, int randomSteps);

  // The last N from `least` to `most` with this state, or -1.
  [[nodiscard]] int findState(const std::string& state, int least, int most) const;
};

}  // namespace bennu::test
