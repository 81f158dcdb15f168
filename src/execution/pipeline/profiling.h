// Wraps operators, sources and steps so that they count their rows and their time. Only EXPLAIN
// ANALYZE pays for this.
#pragma once

#include <chrono>

#include "execution/pipeline/pipeline.h"
#include "sql/physical/profile.h"

namespace bennu {

// Charges this thread's time to a node for as long as the timer lives. The node that was being
// charged before is not charged meanwhile.
class ProfileTimer {
 public:
  // Does nothing if `node` is null.
  explicit ProfileTimer(NodeProfile* node);
  ProfileTimer(const ProfileTimer&) = delete;
  ProfileTimer& operator=(const ProfileTimer&) = delete;
  ~ProfileTimer();

  // Returns the node that this thread's time is charged to, or null. Work that is handed to another
  // thread should be charged to the same node.
  [[nodiscard]] static NodeProfile* current();

 private:
  NodeProfile* node_;
  NodeProfile* outer_ = nullptr;
};

// Each overload returns `inner` unchanged if `node` is null.
[[nodiscard]] OperatorPtr profiled(OperatorPtr inner, NodeProfile* node);
[[nodiscard]] std::unique_ptr<Source> profiled(std::unique_ptr<Source> inner, NodeProfile* node);
[[nodiscard]] StepMaker profiled(StepMaker inner, NodeProfile* node);

}  // namespace bennu
