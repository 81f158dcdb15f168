#pragma once

#include <absl/container/flat_hash_map.h>

#include <mutex>
#include <optional>
#include <vector>

#include "storage/bucket/local_file.h"

namespace bennu {

// Keeps blocks of blobs in the slots of one local file, and evicts by the CLOCK rule. A second file
// says which block each slot has, so that the cache is still warm at the next opening.
//
// What it returns is only a hint, which the caller verifies. So nothing is synced, a slot may be
// reused during a read, and a fault of the disk is a miss. This class is thread-safe.
class DiskCache {
 public:
  using Key = std::uint64_t;  // It is never zero.

  enum class Origin : std::uint8_t { Demanded, ReadAhead, Written };
  enum class Outcome : std::uint8_t { Miss, Hit, FirstHitOfReadAhead };

  // Without a limit, the cache may take half of the room that its disk has for it, up to 64 GB.
  DiskCache(const std::filesystem::path& folder, std::optional<std::uint64_t> maxBytes);

  [[nodiscard]] std::size_t slotCount() const { return slotCount_; }
  [[nodiscard]] std::uint64_t bytesHeld() const;
  [[nodiscard]] bool contains(Key key) const;

  [[nodiscard]] Outcome read(Key key, std::size_t offset, std::span<char> out);
  void add(Key key, std::string_view block, Origin origin) noexcept;
  void remove(Key key);

 private:
  struct Slot {
    Key key = 0;
    bool isFilling = false;
    bool isReferenced = false;
    bool isUnreadReadAhead = false;
  };

  // Returns nothing if every slot is being filled. Requires the mutex.
  [[nodiscard]] std::optional<std::size_t> takeSlot();

  LocalFile blocks_;
  LocalFile index_;
  std::size_t slotCount_ = 0;

  // The kernel lets one thread at a time write a file, and the others would spin while they wait.
  std::mutex writeMutex_;
  mutable std::mutex mutex_;
  std::vector<Slot> slots_;
  std::vector<std::size_t> free_;
  absl::flat_hash_map<Key, std::size_t> slotOf_;
  std::size_t hand_ = 0;
};

}  // namespace bennu
