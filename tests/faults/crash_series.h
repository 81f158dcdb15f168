#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "faults/faulty_run.h"
#include "faults/workload.h"

namespace bennu::test {

// Runs a workload to its end in child processes, each of which crashes at a random call.
struct CrashSeries {
  // The acknowledged steps that a crash may undo.
  enum class Loss : std::uint8_t { None, OfTheLastProcess, Any };

  FaultyRun plan;
  Loss allowedLoss = Loss::None;
  // A process crashes at one of this many first calls, unless the one before made no progress.
  std::uint64_t calls = 100;
  // Is called after each crash, and returns describeChecked() of what the crash has left.
  std::function<std::string()> inspect;

  // Expects each crash to leave the state after a whole step. Returns the number of crashes.
  int run(const Workload& workload, std::uint64_t seed);
};

}  // namespace bennu::test
