#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/common/sorted_file.h"
#include "storage/locks/lock_keys.h"

namespace bennu {

// The locks of one transaction that have been moved out of memory, to sorted files. A value never
// changes, so any number of threads may search it.
class SpilledLocks {
 public:
  using Lock = std::pair<LockKey, LockMode>;

  [[nodiscard]] bool empty() const { return files_.empty(); }
  // Returns the strongest mode in which the key is locked, if it is.
  [[nodiscard]] std::optional<LockMode> find(LockKey key) const;
  // Returns these locks together with `added`.
  [[nodiscard]] SpilledLocks with(std::vector<Lock> added,
                                  const std::filesystem::path& directory) const;

 private:
  // Each file is more than twice as large as the next, so there are few.
  std::vector<std::shared_ptr<const SortedFile>> files_;
};

}  // namespace bennu
