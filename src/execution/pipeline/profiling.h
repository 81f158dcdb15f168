// Wraps the parts of a plan so that they count their rows and time. Only EXPLAIN ANALYZE pays for
// it.
#pragma once

#include <chrono>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/profile.h"

namespace bennu {

// While it lives, this thread's time goes to a node, and not to the one that it went to before.
class ProfileTimer {
 public:
  // Does nothing if `node` is null.
  explicit ProfileTimer(NodeProfile* node);
  ProfileTimer(const ProfileTimer&) = delete;
  ProfileTimer& operator=(const ProfileTimer&) = delete;
  ~ProfileTimer();

  // The node that this thread's time goes to, for work that it hands to another thread. May be
  // null.
  [[nodiscard]] static NodeProfile* current();

 private:
  NodeProfile* node_;
  NodeProfile* outer_ = nullptr;
};

// Each returns its first argument as it is if `node` is null.
[[nodiscard]] OperatorPtr profiled(OperatorPtr inner, NodeProfile* node);
[[nodiscard]] std::unique_ptr<Source> profiled(std::unique_ptr<Source> inner, NodeProfile* node);
[[nodiscard]] StepMaker profiled(StepMaker inner, NodeProfile* node);

}  // namespace bennu
