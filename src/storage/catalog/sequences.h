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

// What is stored of a sequence.
struct SequenceRecord {
  // A place among its values.
  struct State {
    std::int64_t value = 0;
    bool isPastLimit = false;  // Then `value` is the last that it has.
  };

  OwnedName name;
  std::int64_t start = 1;
  std::int64_t increment = 1;
  std::int64_t lowest = INT64_MIN;
  std::int64_t highest = INT64_MAX;
  std::int64_t cacheSize = 100;
  bool cycles = false;
  State unreserved;  // No value from here on has been handed out.
};

// A database's sequences. Thread-safe.
//
// Values are reserved some at a time, by a synced write that comes before any of them is handed
// out. So a crash leaves a gap, and never a repeat. Closing gives back those that were not used.
class Sequences {
 public:
  explicit Sequences(Storage& storage) : storage_(storage) {}
  Sequences(const Sequences&) = delete;
  Sequences& operator=(const Sequences&) = delete;
  ~Sequences();

  // False if the name is taken, and if there is no such sequence.
  bool create(const SequenceRecord& record);
  bool drop(const OwnedName& name);
  // Those of all tenants.
  [[nodiscard]] std::vector<SequenceRecord> list() const;

  // These take a tenant's own sequence, or else the shared one of that name, and throw 1201 if
  // there is neither. One that would pass a limit throws 1212 or 1213, and takes no value.
  void require(const OwnedName& name) { (void)find(name); }
  void next(const OwnedName& name, std::span<std::int64_t> values);
  // The first of `count` values in a row.
  [[nodiscard]] std::int64_t nextBlock(const OwnedName& name, std::int64_t count);
  // The last that was handed out since the database was opened. Throws 1206 if none was.
  [[nodiscard]] std::int64_t current(const OwnedName& name);

 private:
  class Sequence;

  [[nodiscard]] std::shared_ptr<Sequence> find(const OwnedName& name);
  // Null if there is none. Requires the mutex.
  [[nodiscard]] std::shared_ptr<Sequence> load(const OwnedName& name);

  Storage& storage_;
  std::mutex mutex_;
  std::map<OwnedName, std::shared_ptr<Sequence>> loaded_;
};

}  // namespace bennu
