#pragma once

#include <bennu/monitoring.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace bennu {

// Tracks the progress of one execution of a statement. Any thread may record work.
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

  // Only the statement's own thread may call listen() and start(), and only while no work is
  // running.
  void listen(ProgressCallback listener) { listener_ = std::move(listener); }
  void start() {
    phase_.store(Phase::Scanning, std::memory_order_relaxed);
    done_.store(0, std::memory_order_relaxed);
    total_.store(0, std::memory_order_relaxed);
    if (listener_) startListening();
  }

  [[nodiscard]] bool hasListener() const { return listener_ != nullptr; }

  // Adds `amount`, in any unit, to the expected work of `phase`. Entering a different phase
  // discards the counts of the previous phase.
  void expect(Phase phase, std::uint64_t amount) {
    if (phase_.exchange(phase) != phase) done_ = total_ = 0;
    total_ += amount;
  }
  void advance(std::uint64_t amount) { done_.fetch_add(amount, std::memory_order_relaxed); }

  [[nodiscard]] Progress current() const;
  // Calls the listener, if the caller is the statement's thread and the reporting interval has
  // passed. Requires a listener.
  void report();
  // Makes the calling thread the statement's thread, for a statement that continues on it.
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
