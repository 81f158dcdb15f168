#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "storage/catalog/sequences.h"

namespace bennu {

// The last value that one connection has taken from each sequence, which CURRENT VALUE FOR returns.
// This class is thread-safe, because a query may call a sequence on a worker thread.
class CurrentValues {
 public:
  void set(const SequencePtr& sequence, std::int64_t value);
  // Throws NoCurrentValue if the connection has taken no value from the sequence.
  [[nodiscard]] std::int64_t get(const SequencePtr& sequence) const;

 private:
  mutable std::mutex mutex_;
  std::map<std::weak_ptr<Sequence>, std::int64_t, std::owner_less<>> values_;
};

}  // namespace bennu
