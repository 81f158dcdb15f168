#include "faults/crash_series.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

namespace bennu::test {

int CrashSeries::run(const Workload& workload, std::uint64_t seed) {
  const auto stepCount = static_cast<int>(workload.steps.size());
  std::mt19937_64 random(seed);
  int crashes = 0;
  int furthest = 0;
  std::uint64_t reach = 0;
  for (int done = 0; done < stepCount && !testing::Test::HasFailure();) {
    plan.countsOpening = random() % 2 == 0;
    // Some steps take many calls, and so does recovery. After each run that makes no progress, the
    // next run may therefore make more calls before it crashes.
    reach = done > furthest ? calls : reach + calls;
    furthest = std::max(furthest, done);
    plan.call = 1 + static_cast<int>(random() % reach);
    const FaultyRun::Outcome outcome = plan.run(std::span(workload.steps).subspan(done));
    if (outcome.hasFaultCome) ++crashes;
    const int acknowledged = done + static_cast<int>(outcome.steps.size());
    SCOPED_TRACE(fmt::format("from step {} to {}, call {}: {}", done, acknowledged, plan.call,
                             acknowledged < stepCount ? workload.steps[acknowledged] : "closing"));
    EXPECT_FALSE(outcome.hasThrown) << outcome.errors;
    EXPECT_THAT(std::span(workload.outcomes).subspan(done, outcome.steps.size()),
                testing::ElementsAreArray(outcome.steps));

    int least = acknowledged;
    if (allowedLoss != Loss::None) least = allowedLoss == Loss::Any ? 0 : done;
    const std::string state = inspect();
    done = workload.findState(state, least, acknowledged + 1);
    EXPECT_GE(done, 0) << "It has\n"
                       << state << "and was to have\n"
                       << workload.states[acknowledged];
  }
  return crashes;
}

}  // namespace bennu::test
