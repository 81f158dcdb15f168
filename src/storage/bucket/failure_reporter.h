#pragma once

#include <exception>
#include <functional>
#include <mutex>
#include <string_view>
#include <utility>

namespace bennu {

// Passes on the failures of a writer's background threads, which start before anyone can listen. It
// is thread-safe.
class FailureReporter {
 public:
  // It must not throw.
  using Listener = std::function<void(std::string_view work, const std::exception& error)>;

  void setListener(Listener listener) {
    const std::scoped_lock lock(mutex_);
    listener_ = std::move(listener);
  }

  void report(std::string_view work, const std::exception& error) const {
    const std::scoped_lock lock(mutex_);
    if (listener_) listener_(work, error);
  }

 private:
  mutable std::mutex mutex_;
  Listener listener_;
};

}  // namespace bennu
