#include "base/common/admission_control.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <latch>
#include <thread>
#include <vector>

namespace bennu {
namespace {

using namespace std::chrono_literals;

constexpr int threadCount = 16;

// Runs `work` on threadCount threads, and waits for them all.
template <typename Work>
void runOnThreads(const Work& work) {
  std::vector<std::jthread> threads(threadCount);
  for (std::jthread& thread : threads) thread = std::jthread(work);
}

TEST(AdmissionControl, AdmitsEveryThreadButOnlyAFewAtOnce) {
  constexpr int slots = 3;
  constexpr int rounds = 200;
  AdmissionControl admissionControl(slots, 1h);
  std::atomic<int> inside = 0;
  std::atomic<int> passed = 0;
  runOnThreads([&] {
    for (int round = 0; round < rounds; ++round) {
      const AdmissionControl::Ticket ticket(admissionControl);
      EXPECT_LE(++inside, slots);
      std::this_thread::yield();
      --inside;
      ++passed;
    }
  });
  EXPECT_EQ(passed, threadCount * rounds);
}

TEST(AdmissionControl, WorkThatDoesNotEndLetsOthersIn) {
  AdmissionControl admissionControl(2, 1ms);
  std::latch allInside(threadCount);
  runOnThreads([&] {
    const AdmissionControl::Ticket ticket(admissionControl);
    allInside.arrive_and_wait();
  });
  EXPECT_TRUE(allInside.try_wait());
}

}  // namespace
}  // namespace bennu
