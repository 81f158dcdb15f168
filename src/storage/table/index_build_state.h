// The progress of an index build, which tells concurrent commits what to do for the index.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

namespace bennu {

struct IndexBuildState {
  enum class Phase : std::uint8_t {
    Waiting,      // Commits ignore the index.
    Recording,    // Commits only record the keys of the rows that they change.
    Maintaining,  // Commits maintain the index, but it may still have stale entries.
    Enforcing,    // The index is correct, and commits also check its uniqueness.
  };

  std::atomic<bool> isClaimed = false;  // Set by the one thread that builds the index.
  std::atomic<int> percent = 0;

  // `phase` and `record` change only while the table latch is held exclusively.
  Phase phase = Phase::Waiting;
  std::function<void(std::string_view key)> record;  // This function must not throw.

  // Serialises the calls of `record`.
  std::mutex recordMutex;
};

}  // namespace bennu
