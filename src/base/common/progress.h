#pragma once

#include <bennu/monitoring.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace bennu {

// How far one run of a statement has come. Any thread may count its work.
class ProgressMeter {
 public:
  enum class Phase : std::uint8_t {
    Scanning,
    Loading,
    Storing,
    Indexing,
    Sealing,
    Moving,
    Copying
  };

  // These two are for the statement's own thread, while no work is going on.
  void listen(ProgressCallback listener) { listener_ = std::move(listener); }
  void start() {
    phase_.store(Phase::Scanning, std::memory_order_relaxed);
    done_.store(0, std::memory_order_relaxed);
    total_.store(0, std::memory_order_relaxed);
    if (listener_) startListening();
  }

  [[nodiscard]] bool hasListener() const { return listener_ != nullptr; }

  // Adds to the work of a phase, in any unit. That of an earlier phase is then forgotten.
  void expect(Phase phase, std::uint64_t amount) {
    if (phase_.exchange(phase) != phase) done_ = total_ = 0;
    total_ += amount;
  }
  void advance(std::uint64_t amount) { done_.fetch_add(amount, std::memory_order_relaxed); }

  [[nodiscard]] Progress current() const;
  // Tells the listener, if this is the statement's thread and it has not been told for a while.
  void report();
  // For a statement that goes on on the calling thread.
  void adoptThread() {
    if (listener_) thread_ = std::this_thread::get_id();
  }

 private:
  void startListening();

  std::atomic<Phase> phase_ = Phase::Scanning;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
  ProgressCallback listener_;
  std::atomic<std::thread::id> thread_;
  std::chrono::steady_clock::time_point nextReport_;
};

}  // namespace bennu
