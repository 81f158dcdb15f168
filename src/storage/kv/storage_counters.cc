#include "storage/kv/storage_counters.h"

#include <sched.h>

#include <algorithm>

namespace bennu {

void StorageCounters::recordTick(std::uint32_t ticker, std::uint64_t count) {
  const auto* found = std::ranges::find(kept, ticker);
  if (found == kept.end()) return;
  Stripe& stripe = stripes_[static_cast<std::size_t>(::sched_getcpu()) % stripes_.size()];
  stripe.counts[found - kept.begin()].fetch_add(count, std::memory_order_relaxed);
}

std::uint64_t StorageCounters::getTickerCount(std::uint32_t ticker) const {
  const auto* found = std::ranges::find(kept, ticker);
  if (found == kept.end()) return 0;
  std::uint64_t sum = 0;
  for (const Stripe& stripe : stripes_) sum += stripe.counts[found - kept.begin()];
  return sum;
}

}  // namespace bennu
