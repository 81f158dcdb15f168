// Repeatedly kills a writer or simulates a power loss, at random system calls that include those
// made during recovery.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "faults/crash_series.h"
#include "support/seeds.h"
#include "support/temporary_directory.h"

namespace bennu::test {
namespace {

class Crashes : public testing::TestWithParam<std::tuple<const char*, const char*>> {
 protected:
  // Returns the number of crashes that it took to get through the steps.
  static int runThrough(std::uint64_t seed) {
    const auto [fault, durability] = GetParam();
    const bool mayLoseCommits =
        std::string_view(fault) == "power" && std::string_view(durability) == "process";
    const TemporaryDirectory directory;
    CrashSeries series{
        .plan = {directory.path() / "db", fmt::format(";Durability={}{}", durability, smallSizes),
                 fault},
        .allowedLoss = mayLoseCommits ? CrashSeries::Loss::Any : CrashSeries::Loss::None,
        .inspect = [&] {
          // The check opens a copy, so that the next process still has to do the recovery.
          copyFolder(directory.path() / "db", directory.path() / "copy");
          return describeChecked(directory.path() / "copy");
        }};
    return series.run(Workload(seed, 40), seed);
  }
};

TEST_P(Crashes, LeaveEveryAcknowledgedStepAndNoPartOfAnother) {
  int crashes = 0;
  forEachSeed(2, [&](std::uint64_t seed) { crashes += runThrough(seed); });
  EXPECT_GT(crashes, 4);
  fmt::println("{} crashes", crashes);
}

INSTANTIATE_TEST_SUITE_P(Each, Crashes,
                         testing::Combine(testing::Values("kill", "power"),
                                          testing::Values("disk", "process")),
                         [](const auto& test) {
                           return fmt::format("{}", fmt::join(test.param, "_"));
                         });

}  // namespace
}  // namespace bennu::test
