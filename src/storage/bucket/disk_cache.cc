#include "storage/bucket/disk_cache.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "base/common/bytes.h"
#include "storage/bucket/blob_format.h"

namespace bennu {

using blob_format::blockBytes;

DiskCache::DiskCache(const std::filesystem::path& folder, std::optional<std::uint64_t> maxBytes)
    : blocks_(folder / "cache", O_RDWR | O_CREAT),
      index_(folder / "cache-index", O_RDWR | O_CREAT) {
  constexpr std::uint64_t largestDefault = std::uint64_t{64} << 30;
  std::error_code ignored;
  const std::uint64_t room =
      std::filesystem::space(folder, ignored).available / 2 + blocks_.size() / 2;
  slotCount_ = maxBytes.value_or(std::min(room, largestDefault)) / (blockBytes + sizeof(Key));
  if (blocks_.size() > slotCount_ * blockBytes) blocks_.resize(slotCount_ * blockBytes);
  if (index_.size() > slotCount_ * sizeof(Key)) index_.resize(slotCount_ * sizeof(Key));

  std::string keys(index_.size() / sizeof(Key) * sizeof(Key), '\0');
  if (!index_.tryRead(0, keys)) return;
  for (std::string_view left = keys; !left.empty();) {
    const auto key = takeLittleEndian<Key>(left);
    const bool isUsed = key != 0 && slotOf_.emplace(key, slots_.size()).second;
    if (!isUsed) free_.push_back(slots_.size());
    slots_.push_back({isUsed ? key : 0});
  }
}

std::uint64_t DiskCache::bytesHeld() const {
  const std::scoped_lock lock(mutex_);
  return slotOf_.size() * blockBytes;
}

bool DiskCache::contains(Key key) const {
  const std::scoped_lock lock(mutex_);
  return slotOf_.contains(key);
}

DiskCache::Outcome DiskCache::read(Key key, std::size_t offset, std::span<char> out) {
  std::unique_lock lock(mutex_);
  const auto found = slotOf_.find(key);
  if (found == slotOf_.end()) return Outcome::Miss;
  const std::size_t number = found->second;
  slots_[number].isReferenced = true;
  const bool isFirst = std::exchange(slots_[number].isUnreadReadAhead, false);
  lock.unlock();
  if (!blocks_.tryRead(number * blockBytes + offset, out)) return Outcome::Miss;
  return isFirst ? Outcome::FirstHitOfReadAhead : Outcome::Hit;
}

std::optional<std::size_t> DiskCache::takeSlot() {
  if (!free_.empty()) {
    const std::size_t number = free_.back();
    free_.pop_back();
    return number;
  }
  if (slots_.size() < slotCount_) {
    slots_.emplace_back();
    return slots_.size() - 1;
  }
  for (std::size_t steps = 0; steps < 2 * slots_.size(); ++steps) {
    hand_ = (hand_ + 1) % slots_.size();
    if (slots_[hand_].isFilling || std::exchange(slots_[hand_].isReferenced, false)) continue;
    slotOf_.erase(slots_[hand_].key);
    return hand_;
  }
  return std::nullopt;
}

void DiskCache::add(Key key, std::string_view block, Origin origin) noexcept {
  std::unique_lock lock(mutex_);
  const std::optional<std::size_t> number = slotOf_.contains(key) ? std::nullopt : takeSlot();
  if (!number) return;
  slots_[*number] = {.isFilling = true};
  lock.unlock();
  bool isWritten = false;
  try {
    std::string record;
    appendLittleEndian(record, key);
    const std::scoped_lock writing(writeMutex_);
    blocks_.write(*number * blockBytes, block);
    index_.write(*number * sizeof(Key), record);
    isWritten = true;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a full disk stops no read.
  }
  lock.lock();
  if (isWritten && slotOf_.emplace(key, *number).second) {
    slots_[*number] = {.key = key,
                       .isReferenced = origin != Origin::Written,
                       .isUnreadReadAhead = origin == Origin::ReadAhead};
  } else {
    slots_[*number] = {};
    free_.push_back(*number);
  }
}

void DiskCache::remove(Key key) {
  const std::scoped_lock lock(mutex_);
  const auto removed = slotOf_.extract(key);
  if (!removed) return;
  slots_[removed.mapped()] = {};
  free_.push_back(removed.mapped());
  try {
    index_.write(removed.mapped() * sizeof(Key), std::string(sizeof(Key), '\0'));
  } catch (const SQLException&) {  // NOLINT(bugprone-empty-catch): the block will be evicted.
  }
}

}  // namespace bennu
