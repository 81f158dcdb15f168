// Repeatedly kills a writer or simulates a power loss, at random system calls that include those
// made during recovery.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <random>

#include "faults/faulty_run.h"
#include "faults/workload.h"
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
    const Workload workload(seed, 40);
    const TemporaryDirectory directory;
    FaultyRun plan{directory.path() / "db", fmt::format(";Durability={}{}", durability, smallSizes),
                   fault};
    std::mt19937_64 random(seed);
    int crashes = 0;
    int furthest = 0;
    std::uint64_t reach = 0;
    for (int done = 0; done < std::ssize(workload.steps) && !HasFailure(); ++crashes) {
      plan.countsOpening = random() % 2 == 0;
      // Some steps take many calls, and so does recovery. After each run that makes no progress,
      // the next run may therefore make more calls before it crashes.
      reach = done > furthest ? 100 : reach + 100;
      furthest = std::max(furthest, done);
      plan.call = 1 + static_cast<int>(random() % reach);
      const FaultyRun::Outcome outcome = plan.run(std::span(workload.steps).subspan(done));
      const int acknowledged = done + static_cast<int>(outcome.steps.size());
      SCOPED_TRACE(fmt::format(
          "from step {} to {}, call {}: {}", done, acknowledged, plan.call,
          acknowledged < std::ssize(workload.steps) ? workload.steps[acknowledged] : "closing"));
      EXPECT_FALSE(outcome.hasThrown) << outcome.errors;
      EXPECT_THAT(std::span(workload.outcomes).subspan(done, outcome.steps.size()),
                  testing::ElementsAreArray(outcome.steps));

      // The check opens a copy, so that the next process still has to do the recovery.
      copyFolder(plan.folder, directory.path() / "copy");
      const std::string state = describeChecked(directory.path() / "copy");
      done = workload.findState(state, mayLoseCommits ? 0 : acknowledged, acknowledged + 1);
      EXPECT_GE(done, 0) << "It has\n"
                         << state << "and was to have\n"
                         << workload.states[acknowledged];
    }
    return crashes;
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
