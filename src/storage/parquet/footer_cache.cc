#include "storage/parquet/footer_cache.h"

#include <cstdlib>

#include "base/common/clock.h"
#include "base/common/hash.h"

namespace bennu {

ParsedFooterPtr FooterCache::get(std::string_view bytes, bool isOwn,
                                 const std::function<ParsedFooter()>& parse) {
  const Fingerprint fingerprint = fingerprintOf(bytes);
  // An external table may point at an archive, and must then ignore its fence keys, so `isOwn` is
  // part of the cache key.
  const std::pair key(fingerprint.low + isOwn, fingerprint.high);
  const std::int64_t now = wallClockMillis();
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = entries_.find(key); found != entries_.end()) {
      found->second.usedAt = now;
      return found->second.footer;
    }
  }
  auto footer = std::make_shared<const ParsedFooter>(parse());

  const std::scoped_lock lock(mutex_);
  makeRoom(now);
  if (entries_.try_emplace(key, Entry{footer, bytes.size(), now}).second) bytes_ += bytes.size();
  return footer;
}

// The differences of times are absolute, because the wall clock may step back.
void FooterCache::makeRoom(std::int64_t now) {
  constexpr std::int64_t sweepMillis = 60'000;
  constexpr std::int64_t maxIdleMillis = 5 * sweepMillis;
  if (std::abs(now - sweptAt_) >= sweepMillis) {
    sweptAt_ = now;
    absl::erase_if(entries_, [&](const auto& keyed) {
      const bool isIdle = std::abs(now - keyed.second.usedAt) > maxIdleMillis;
      if (isIdle) bytes_ -= keyed.second.bytes;
      return isIdle;
    });
  }
  // The victims are arbitrary. Evicting the least recently used would leave a repeated scan of
  // more files than fit without a single hit.
  for (auto victim = entries_.begin(); bytes_ > maxBytes_; entries_.erase(victim++))
    bytes_ -= victim->second.bytes;
}

}  // namespace bennu
