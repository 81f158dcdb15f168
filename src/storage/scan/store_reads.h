#pragma once

#include <absl/container/flat_hash_set.h>
#include <mutex>
#include <string>
#include <vector>

#include "base/common/cancellation.h"
#include "storage/codec/buckets.h"
#include "storage/table/store.h"

namespace bennu {

// What a serializable transaction has read from one store: keys that it has looked up, whether or
// not they had a row, and sets of keys that it has scanned. It is thread-safe.
class StoreReads {
 public:
  void addKeys(std::span<const std::string_view> keys);
  void addScan(const ScanKeys& keys);
  void addEverything();

  // Returns whether any of the reads would give another result at `now` than at `then`. Call it
  // only if the store has changed in between, which counts as a difference if everything was read.
  [[nodiscard]] bool differ(Store& store, const RowLayout& layout, const Snapshot& then,
                            const Snapshot& now, const Cancellation& cancellation) const;

 private:
  // Gives up the details if they have become too large. Requires that mutex_ is held.
  void grow(std::size_t bytes);

  mutable std::mutex mutex_;
  absl::flat_hash_set<std::string> keys_;
  std::vector<ScanKeys> scans_;
  std::size_t bytes_ = 0;
  bool isEverything_ = false;
};

}  // namespace bennu
