#include "storage/locks/row_locks.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace bennu {
namespace {

// Returns whether two sorted lists have a hash in common.
bool shareAny(std::span<const std::uint64_t> few, std::span<const std::uint64_t> many) {
  if (few.size() > many.size()) std::swap(few, many);
  for (const std::uint64_t hash : few) {
    many = {std::ranges::lower_bound(many, hash), many.end()};
    if (many.empty()) return false;
    if (many.front() == hash) return true;
  }
  return false;
}

}  // namespace

RowLocks::Guard::Guard(RowLocks& locks, std::vector<std::uint64_t> keyHashes)
    : locks_(locks), request_(std::make_shared<Request>()) {
  std::ranges::sort(keyHashes);
  request_->keyHashes = std::move(keyHashes);
  std::vector<std::shared_ptr<Request>> earlier;
  {
    const std::scoped_lock lock(locks.mutex_);
    earlier = locks.requests_;
    locks.requests_.push_back(request_);
  }
  // Wait for the latest request first: once it is released, the others usually are too.
  for (const std::shared_ptr<Request>& other : std::views::reverse(earlier)) {
    if (shareAny(request_->keyHashes, other->keyHashes)) other->isReleased.wait(0);
  }
}

RowLocks::Guard::~Guard() {
  {
    const std::scoped_lock lock(locks_.mutex_);
    std::erase(locks_.requests_, request_);
  }
  request_->isReleased = 1;
  request_->isReleased.notify_all();
}

}  // namespace bennu
