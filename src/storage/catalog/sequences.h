#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/schema/names.h"
#include "storage/kv/storage.h"

namespace bennu {

// The stored definition and state of a sequence.
struct SequenceRecord {
  // A position in the sequence.
  struct State {
    std::int64_t value = 0;
    bool isPastLimit = false;  // If set, the sequence is exhausted and `value` is its last value.
  };

  OwnedName name;
  std::int64_t start = 1;
  std::int64_t increment = 1;
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;
  std::int64_t cacheSize = 100;
  bool cycles = false;
  State unreserved;  // No value at or after this position has been handed out.
};

// Manages the sequences of one database. It is thread-safe.
//
// Values are reserved in batches, by a synced write that precedes handing out any of them. A crash
// can therefore leave a gap, but never repeats a value. The destructor gives back unused values.
class Sequences {
 public:
  explicit Sequences(Storage& storage) : storage_(storage) {}
  Sequences(const Sequences&) = delete;
  Sequences& operator=(const Sequences&) = delete;
  ~Sequences();

  // create() returns false if the name is taken, and drop() if there is no such sequence.
  bool create(const SequenceRecord& record);
  bool drop(const OwnedName& name);
  // Returns the sequences of all tenants.
  [[nodiscard]] std::vector<SequenceRecord> list() const;

  // The following functions use the tenant's own sequence, or else the shared sequence of that
  // name, and throw SequenceNotFound if there is neither. A call that would pass a limit throws
  // SequenceAtMaximum or SequenceAtMinimum, and consumes no value.
  void require(const OwnedName& name) { (void)find(name); }
  void next(const OwnedName& name, std::span<std::int64_t> values);
  // Takes `count` consecutive values, and returns the first.
  [[nodiscard]] std::int64_t nextBlock(const OwnedName& name, std::int64_t count);
  // Returns the last value that was handed out since the database was opened. Throws NoCurrentValue
  // if there has been none.
  [[nodiscard]] std::int64_t current(const OwnedName& name);

 private:
  class Sequence;

  [[nodiscard]] std::shared_ptr<Sequence> find(const OwnedName& name);
  // Returns null if there is no such sequence. Requires that mutex_ is held.
  [[nodiscard]] std::shared_ptr<Sequence> load(const OwnedName& name);

  Storage& storage_;
  std::mutex mutex_;
  std::map<OwnedName, std::shared_ptr<Sequence>> loaded_;
};

}  // namespace bennu
