#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "storage/catalog/sequences.h"

namespace bennu {

// The last value that one connection has taken from each sequence, which CURRENT VALUE FOR returns.
// This class is thread-safe, because a query may call a sequence on a worker thread.
class CurrentValues {
 public:
  void set(const SequencePtr& sequence, std::int64_t value);
  // Throws NoCurrentValue if the connection has taken no value from the sequence.
  [[nodiscard]] std::int64_t get(const SequencePtr& sequence) const;

  // Returns the last value that the connection took from any sequence. Throws as get() does.
  [[nodiscard]] std::int64_t last() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::weak_ptr<void>, std::int64_t, std::owner_less<>> values_;
  std::optional<std::int64_t> last_;
};

}  // namespace bennu
