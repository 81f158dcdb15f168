#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "storage/family.h"
#include "table/guideposts.h"

namespace bennu {

// The open form of one RowLayout's store: its rows, and what is known about them. Thread-safe.
class Store {
 public:
  explicit Store(FamilyPtr family) : family_(std::move(family)) {}

  [[nodiscard]] const Family& family() const { return *family_; }
  [[nodiscard]] const FamilyPtr& sharedFamily() const { return family_; }

  // Never null.
  [[nodiscard]] std::shared_ptr<const Guideposts> guideposts() const {
    const std::scoped_lock lock(mutex_);
    return guideposts_;
  }
  void setGuideposts(std::shared_ptr<const Guideposts> guideposts) {
    const std::scoped_lock lock(mutex_);
    guideposts_.swap(guideposts);
  }

  // The bytes that have been written or deleted since the guideposts were collected.
  [[nodiscard]] std::atomic<std::uint64_t>& changedBytes() { return changedBytes_; }

 private:
  FamilyPtr family_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Guideposts> guideposts_ = std::make_shared<const Guideposts>();
  std::atomic<std::uint64_t> changedBytes_ = 0;
};

}  // namespace bennu
