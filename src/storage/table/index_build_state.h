// How far the build of an index has come, for the commits that run beside it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

namespace bennu {

struct IndexBuildState {
  enum class Phase : std::uint8_t {
    Waiting,      // Commits leave the index alone.
    Recording,    // They only record the keys of the rows that they change.
    Maintaining,  // They write its entries, but it may still have stale ones.
    Enforcing,    // It is right, and they check its uniqueness too.
  };

  std::atomic<bool> isClaimed = false;  // By the one thread that builds it.
  std::atomic<int> percent = 0;

  // These change only while the table's gate is held alone.
  Phase phase = Phase::Waiting;
  std::function<void(std::string_view key)> record;  // It does not throw.

  std::mutex recordMutex;
};

}  // namespace bennu
